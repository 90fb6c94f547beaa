import { ContrailError } from '../../src/model/contrail-error.js';
import { JITTER_MS, offsetsIn, wallMsOf } from './recording-clock.js';
import type { Recording } from './recording.js';

/**
 * The instant of a recording's first stamp. One in the hour that autumn repeats stands for two, and the stamps after it
 * tell which: they go back in the first pass, and run on into the next hour in the second. If neither, it is refused.
 */
export async function firstInstantMs(
  recording: Recording,
  zone: string,
  firstWallMs: number,
  nowMs: number,
): Promise<number> {
  const offsetsOf = offsetsIn(zone);
  const [summerMs, winterMs] = offsetsOf(firstWallMs);
  const [earlyMs, lateMs] = [firstWallMs - summerMs, firstWallMs - winterMs];
  if (earlyMs === lateMs) return earlyMs;

  let lastWallMs = firstWallMs;
  for await (const wallMs of stampsOf(recording, nowMs)) {
    const stepMs = wallMs - lastWallMs;
    const [first, second] = offsetsOf(wallMs);
    const isRepeated = first !== second;
    if (stepMs < (isRepeated ? -JITTER_MS : 0)) return earlyMs;
    if (!isRepeated && stepMs <= JITTER_MS) return lateMs;
    // A silence may hide the change, and a leap over the whole hour may be a late line from just before it.
    if (!isRepeated || stepMs >= lateMs - earlyMs - JITTER_MS) break;
    lastWallMs = wallMs;
  }

  const shown = new Date(firstWallMs).toISOString().slice(0, 19).replace('T', ' ');
  const [summer, winter] = [earlyMs, lateMs].map(
    (timeMs) => Temporal.Instant.fromEpochMilliseconds(timeMs).toZonedDateTimeISO(zone).offset,
  );
  throw new ContrailError(
    'BAD_USER_INPUT',
    `${recording.name} begins at ${shown}, which came twice in ${zone} as the clocks went back, and its stamps do ` +
      `not tell which it was. Import its lines from before the change with --timezone ${summer} and those from after ` +
      `it with --timezone ${winter}, or join it to the recordings on either side.`,
  );
}

async function* stampsOf(recording: Recording, nowMs: number): AsyncGenerator<number> {
  for await (const { lines } of recording.passages()) yield* lines.flatMap((bytes) => wallMsOf(bytes, nowMs) ?? []);
}
