import { isMainThread } from 'node:worker_threads';
import type { AircraftState, OwnText } from '../../model/report.js';

/**
 * A text goes when its state does. Callers choose the selections, though, so once this much has been added, all is
 * dropped. A busy sky adds that much in seconds, by when nearly every text is out of date anyway.
 */
const TURNOVER_BYTES = 64 * 1024 * 1024;
const EMPTY_SHELF_BYTES = 1024;
/** A state's own texts outlast a turnover, so they have a bound of their own, which the few selections of a site stay under. */
const OWN_CHARACTERS = 1200;
/** What holding one more costs. */
const LINK_CHARACTERS = 40;

let shelfCount = 0;

/**
 * The texts of one selection set. Each begins with a comma, so that a list takes one step for each item. A state holds
 * its first texts itself, which saves most answers a look-up for each.
 */
export class Shelf {
  /** A state that is copied to a worker brings the main thread's texts, so the two use different ids. */
  readonly #id = isMainThread ? ++shelfCount : -++shelfCount;
  readonly #others = new WeakMap<AircraftState, string>();

  get(state: AircraftState): string | undefined {
    for (let own: OwnText | null = state; own; own = own.nextText) if (own.shelfId === this.#id) return own.text;
    return this.#others.get(state);
  }

  /** In a loop that does nothing else, the processor fetches many states from memory at once. */
  getEach(states: readonly (AircraftState | null)[]): (string | undefined)[] {
    return states.map((state) => (state ? this.get(state) : undefined));
  }

  set(state: AircraftState, text: string): void {
    let characters = text.length;
    for (let own: OwnText | null = state; own; own = own.nextText) characters += own.text.length + LINK_CHARACTERS;
    if (characters > OWN_CHARACTERS) this.#others.set(state, text);
    else if (state.shelfId !== 0) state.nextText = { shelfId: this.#id, text, nextText: state.nextText };
    else {
      state.shelfId = this.#id;
      state.text = text;
    }
  }
}

/** The JSON of states, which never change, once for each selection set. */
export class SharedTexts {
  readonly #shelves = new Map<string, Shelf>();
  #addedBytes = 0;

  shelf(sharingKey: string): Shelf {
    let shelf = this.#shelves.get(sharingKey);
    if (!shelf) {
      this.#count(EMPTY_SHELF_BYTES + sharingKey.length);
      this.#shelves.set(sharingKey, (shelf = new Shelf()));
    }
    return shelf;
  }

  keep(shelf: Shelf, state: AircraftState, text: string): void {
    // `join` gives one flat string, where `+` would give a tree of pieces for each later use to walk.
    const item = [',', text].join('');
    this.#count(Buffer.byteLength(item));
    shelf.set(state, item);
  }

  #count(bytes: number): void {
    this.#addedBytes += bytes;
    if (this.#addedBytes < TURNOVER_BYTES) return;
    this.#shelves.clear();
    this.#addedBytes = 0;
  }
}
