import { isLocated } from '../model/aircraft-filter.js';
import type { Area } from '../model/area.js';
import { compareText } from '../model/message.js';
import type { AircraftState } from '../model/report.js';
import { type Placed, PointGrid } from './point-grid.js';
import { RankSet } from './rank-set.js';

interface Entry extends Placed {
  readonly address: string;
  rank: number;
}

const GONE = -1;

/**
 * States in the order of their addresses. Aircraft come and go far less often than they are listed, so only that
 * calls for a sorting.
 */
export class RankedStates {
  readonly #byAddress = new Map<string, Entry>();
  readonly #byPlace = new PointGrid();
  /** Both by rank. Until the next sorting, newcomers are at the end and those that have gone are still there. */
  #entries: Entry[] = [];
  #states: AircraftState[] = [];
  #found = new RankSet(0);
  #sortedCount = 0;
  #changeCount = 0;

  get size(): number {
    return this.#byAddress.size;
  }

  get locatedCount(): number {
    return this.#byPlace.size;
  }

  get(address: string): AircraftState | null {
    const entry = this.#byAddress.get(address);
    return entry ? this.#states[entry.rank] : null;
  }

  set(state: AircraftState): void {
    const { address } = state;
    let entry = this.#byAddress.get(address);
    if (!entry) {
      this.#byAddress.set(address, (entry = { address, rank: this.#entries.length, cell: null, place: 0 }));
      this.#entries.push(entry);
      this.#changeCount++;
    }
    this.#states[entry.rank] = state;
    this.#byPlace.move(entry, isLocated(state) ? state : null);
  }

  delete(address: string): void {
    const entry = this.#byAddress.get(address)!;
    this.#byAddress.delete(address);
    this.#byPlace.move(entry, null);
    entry.rank = GONE;
    // Or a sky that nobody asks about would keep every aircraft that it has had.
    if (++this.#changeCount > this.#entries.length) this.#sort();
  }

  all(): AircraftState[] {
    this.#sort();
    return this.#states.slice();
  }

  among(addresses: Iterable<string>): AircraftState[] {
    this.#sort();
    for (const address of addresses) {
      const entry = this.#byAddress.get(address);
      if (entry) this.#found.addIf(1, entry.rank);
    }
    return this.#found.takeFrom(this.#states);
  }

  inside(area: Area): AircraftState[] {
    this.#sort();
    this.#byPlace.search(area, this.#found);
    return this.#found.takeFrom(this.#states);
  }

  #sort(): void {
    if (this.#changeCount === 0) return;
    this.#changeCount = 0;
    const sortedCount = this.#sortedCount;
    this.#entries = this.#entries
      .filter(({ rank }) => rank !== GONE)
      .sort((a, b) => (Math.max(a.rank, b.rank) < sortedCount ? a.rank - b.rank : compareText(a.address, b.address)));
    this.#sortedCount = this.#entries.length;
    this.#states = this.#entries.map((entry, rank) => {
      const state = this.#states[entry.rank];
      entry.rank = rank;
      this.#byPlace.rerank(entry);
      return state;
    });
    this.#found = new RankSet(this.#entries.length);
  }
}
