import { SAME_BROADCAST_MS } from '../../src/model/fusion/fix.js';
import type { Message } from '../../src/model/message.js';
import type { Position, Reading } from '../../src/model/report.js';
import type { Detail } from '../../src/store/positions/detail.js';
import type { Context } from '../context.js';
import { loadPositions } from './load-positions.js';

/** The position that has this message among its receptions. */
export async function loadPositionOf(
  context: Context,
  { message, detail }: { message: Message; detail: Detail },
): Promise<Position | null> {
  const { address, latitude, timeMs, partition, offset } = message;
  if (address === null || latitude === null) return null;
  const isMessage = (other: Reading): boolean =>
    other.timeMs === timeMs && other.partition === partition && other.offset === offset;
  const [position] = await loadPositions(context, {
    address,
    period: { fromMs: timeMs - SAME_BROADCAST_MS, toMs: timeMs + SAME_BROADCAST_MS + 1 },
    detail,
    choose: (sightings) => sightings.filter((sighting) => sighting.receptions.some(isMessage)).slice(-1),
  });
  return position ?? null;
}
