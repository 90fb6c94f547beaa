import { FellBehind } from '../fell-behind.js';

/** What has happened since a reader last asked, up to a limit. */
export class Inbox<Item> {
  /** Null once the limit was passed. */
  #items: Item[] | null = [];
  #wake: (() => void) | undefined;

  constructor(
    private readonly limit: number,
    private readonly signal: AbortSignal,
  ) {
    signal.addEventListener('abort', () => this.#wake?.());
  }

  push(item: Item): void {
    if (this.#items && this.#items.push(item) > this.limit) this.#items = null;
    this.#wake?.();
    this.#wake = undefined;
  }

  /** Waits for at least one. Throws once the signal has aborted, and FellBehind once anything was lost. */
  async take(): Promise<Item[]> {
    if (this.#items?.length === 0 && !this.signal.aborted) await new Promise<void>((wake) => (this.#wake = wake));
    this.signal.throwIfAborted();
    const items = this.#items;
    if (!items) throw new FellBehind();
    this.#items = [];
    return items;
  }
}
