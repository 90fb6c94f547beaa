import { type AircraftFilter, matchesFilter } from '../../model/aircraft-filter.js';
import { SECOND_MS } from '../../model/period.js';
import { skyEvent, type SkyEvent } from '../sky-event.js';
import type { Sky } from '../sky.js';

const CHECK_EVERY_MS = SECOND_MS;
/** Positions come twice a second and callsigns every five, but at the edge of range most are lost. */
const CHECKS = 20;

/**
 * Aircraft that did not match a filter when they appeared. A first line seldom has a position or a callsign, so
 * APPEARED is still reported if they come to match in their first seconds.
 */
export class Newcomers {
  readonly #checksLeft = new Map<string, number>();
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly sky: Sky,
    private readonly filter: AircraftFilter,
    private readonly report: (event: SkyEvent) => void,
    signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => clearTimeout(this.#timer));
  }

  add(address: string): void {
    this.#checksLeft.set(address, CHECKS);
    this.#timer ??= setTimeout(() => this.#checkAll(), CHECK_EVERY_MS);
  }

  check(address: string): void {
    const state = this.#checksLeft.has(address) ? this.sky.state(address) : null;
    if (!state || !matchesFilter(state, this.filter)) return;
    this.#checksLeft.delete(address);
    this.report(skyEvent('APPEARED', state));
  }

  #checkAll(): void {
    for (const [address, left] of this.#checksLeft) {
      if (left > 0) this.#checksLeft.set(address, left - 1);
      else this.#checksLeft.delete(address);
      this.check(address);
    }
    this.#timer = this.#checksLeft.size > 0 ? setTimeout(() => this.#checkAll(), CHECK_EVERY_MS) : undefined;
  }
}
