import { HIGHEST_GROUND_FT } from '../model/flights/phases.js';
import { MINUTE_MS, SECOND_MS } from '../model/period.js';
import type { AircraftState } from '../model/report.js';
import { skyEvent, type SkyEvent } from './sky-event.js';

/** Longer than a bounce, or than a stray ground flag stands before the next line corrects it. */
const GROUND_CHANGE_MS = 5 * SECOND_MS;
/** Not every line of an aircraft in distress says so. The emergency is over once none has for this long. */
const CALM_MS = MINUTE_MS;

/** Turns one aircraft's states into events, each once. */
export class Phases {
  #onGround: boolean | null = null;
  /** The first state of an unbroken run that says otherwise. */
  #turn: AircraftState | null = null;
  #distressedAtMs = -Infinity;
  /** In the silent minute that follows, its values expire one by one, often the position first. */
  #lastHeard: AircraftState | null = null;

  /** `timeMs` is the present by the aircraft's own stamps. */
  follow(
    before: AircraftState | null,
    after: AircraftState | null,
    timeMs: number,
    emit: (event: SkyEvent) => void,
  ): void {
    if (!after) {
      if (before) emit({ ...skyEvent('LOST', this.#lastHeard ?? before), timeMs: Math.round(timeMs) });
      this.#onGround = this.#turn = this.#lastHeard = null;
      return;
    }
    if (timeMs === after.lastSeenMs) this.#lastHeard = after;
    if (!before) emit(skyEvent('APPEARED', after));
    if (after.emergency) {
      if (timeMs - this.#distressedAtMs > CALM_MS) emit(skyEvent('EMERGENCY', after));
      this.#distressedAtMs = timeMs;
    }

    if (after.onGround === null || (after.onGround && (after.altitudeFt ?? 0) > HIGHEST_GROUND_FT)) return;
    this.#onGround ??= after.onGround;
    this.#turn = after.onGround === this.#onGround ? null : (this.#turn ?? after);
    if (this.#turn && timeMs - this.#turn.lastSeenMs >= GROUND_CHANGE_MS) {
      emit(skyEvent(after.onGround ? 'LANDING' : 'TAKEOFF', this.#turn));
      this.#onGround = after.onGround;
      this.#turn = null;
    }
  }
}
