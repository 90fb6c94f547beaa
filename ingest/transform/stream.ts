import { fits } from '../../src/model/fits.js';
import type { Point } from '../../src/model/geometry.js';
import { MINUTE_MS } from '../../src/model/period.js';
import { isOnTheDot, mayEndSummerTime } from '../time/clock-change.js';
import type { Timing } from './recall.js';

/** Arrays, because tens of thousands of these are saved as JSON. Newest last. */
export type StreamState = [
  zone: [wallMs: number, offsetMs: number] | null,
  altitudes: [timeMs: number, altitudeFt: number, geometric: 0 | 1][],
  positions: [timeMs: number, latitude: number, longitude: number][],
];

/** Enough to see past two ghosts in a row. */
const REMEMBERED_COUNT = 3;
/** Anything fits a value much older than this. */
const RECENT_MS = MINUTE_MS;
/** Lines with no stamps of their own arrive in clumps, so two with one time can be this far apart. */
const CLUMP_MS = MINUTE_MS;
/** Line times run on if they step ahead by less than a zone's step, or back by no more than jitter. */
const RUN_ON_AHEAD_MS = 15 * MINUTE_MS;
const RUN_ON_BACK_MS = MINUTE_MS;
/** Twice an emergency descent. */
const TOP_CLIMB_FT_PER_MS = 15_000 / MINUTE_MS;
/** Mode C has steps of 100 ft, and multilaterated heights wander by several of them. */
const ALTITUDE_SLACK_FT = 500;

/** The short memory of one receiver's view of one aircraft. Each question also tells it the line's own value. */
export class Stream {
  constructor(readonly state: StreamState = [null, [], []]) {}

  zoneOffsetMs(wallMs: number, recordedAtMs: number, inferredMs: number | null): number | null {
    const last = this.state[0];
    const runsOn = last !== null && wallMs - last[0] < RUN_ON_AHEAD_MS && last[0] - wallMs <= RUN_ON_BACK_MS;
    // Line times also seem to run on when an aircraft is back an hour later, and that hour has been repeated.
    const clockWentBack =
      runsOn &&
      inferredMs !== null &&
      mayEndSummerTime(wallMs, last[1], inferredMs) &&
      isOnTheDot(wallMs, recordedAtMs, inferredMs);
    // A record that was held up suggests a zone too far west, and never one too far east.
    const offsetMs = runsOn && !clockWentBack ? Math.max(last[1], inferredMs ?? -Infinity) : inferredMs;
    this.state[0] = offsetMs === null ? null : [wallMs, offsetMs];
    return offsetMs;
  }

  altitudeFits(altitudeFt: number, geometric: boolean, timing: Timing): boolean | null {
    const altitudes = this.state[1];
    const kind = geometric ? 1 : 0;
    let answer: boolean | null = null;
    for (const earlier of altitudes) {
      const apartMs = timeApartMs(earlier[0], timing);
      if (apartMs === null || earlier[2] !== kind) continue;
      answer ||= Math.abs(altitudeFt - earlier[1]) <= ALTITUDE_SLACK_FT + TOP_CLIMB_FT_PER_MS * apartMs;
    }
    // Zeros that stand for "unknown" must not vouch for each other.
    if (altitudeFt !== 0) remember(altitudes, [timing.timeMs, altitudeFt, kind]);
    return answer;
  }

  positionFits({ latitude, longitude }: Point, timing: Timing): boolean | null {
    const positions = this.state[2];
    let answer: boolean | null = null;
    for (const earlier of positions) {
      const apartMs = timeApartMs(earlier[0], timing);
      if (apartMs === null) continue;
      answer ||= fits(
        { timeMs: 0, latitude: earlier[1], longitude: earlier[2] },
        { timeMs: apartMs, latitude, longitude },
      );
    }
    remember(positions, [timing.timeMs, latitude, longitude]);
    return answer;
  }
}

/** The longest that can have passed since a remembered value; null if it is not recent. */
function timeApartMs(earlierMs: number, { timeMs, timeSource }: Timing): number | null {
  const apartMs = Math.abs(timeMs - earlierMs);
  if (apartMs > RECENT_MS) return null;
  return timeSource === 'RECORD_TIMESTAMP' || timeSource === 'SPREAD' ? apartMs + CLUMP_MS : apartMs;
}

function remember<Value>(values: Value[], value: Value): void {
  if (values.push(value) > REMEMBERED_COUNT) values.shift();
}
