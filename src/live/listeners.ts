/** Who wants to hear of what, by key. */
export class Listeners<Key, Value> {
  readonly #byKey = new Map<Key, Set<(value: Value) => void>>();
  count = 0;

  add(keys: readonly Key[], listener: (value: Value) => void, signal: AbortSignal): void {
    if (signal.aborted) return;
    this.count++;
    for (const key of keys) this.#byKey.getOrInsertComputed(key, () => new Set()).add(listener);
    signal.addEventListener('abort', () => {
      this.count--;
      for (const key of keys) {
        const listeners = this.#byKey.get(key)!;
        listeners.delete(listener);
        if (listeners.size === 0) this.#byKey.delete(key);
      }
    });
  }

  tell(key: Key, value: Value): void {
    const listeners = this.#byKey.get(key);
    if (listeners) for (const listener of listeners) listener(value);
  }
}
