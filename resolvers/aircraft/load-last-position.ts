import type { Position } from '../../src/model/report.js';
import type { Detail } from '../../src/store/positions/detail.js';
import type { Window } from '../../src/store/positions/windows.js';
import type { Context } from '../context.js';
import { loadPositions } from './load-positions.js';

/** The last position of the period, all of which is read: keep it short. */
export async function loadLastPosition(
  context: Context,
  request: Window & { detail: Detail },
): Promise<Position | null> {
  const [position] = await loadPositions(context, { ...request, choose: (sightings) => sightings.slice(-1) });
  return position ?? null;
}
