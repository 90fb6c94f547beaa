/** For each partition. Between one and two generations are held. */
export const GENERATION_SIZE = 20_000;

export type SavedGenerations<State> = [key: string, state: State][][];

/**
 * The values asked for most lately. When the young generation is full it becomes the old one, and what was not asked
 * for during it is forgotten. That takes no clock, so a replay forgets at the same records.
 */
export class Generations<Value extends { state: unknown }> {
  private young: Map<string, Value>;
  private old: Map<string, Value>;

  constructor(
    private readonly create: (state?: Value['state']) => Value,
    saved: SavedGenerations<Value['state']> = [[], []],
  ) {
    [this.young, this.old] = saved.map((entries) => new Map(entries.map(([key, state]) => [key, create(state)])));
  }

  get(key: string): Value {
    let value = this.young.get(key);
    if (value === undefined) {
      value = this.old.get(key) ?? this.create();
      this.old.delete(key);
      if (this.young.size >= GENERATION_SIZE) [this.young, this.old] = [new Map(), this.young];
      this.young.set(key, value);
    }
    return value;
  }

  save(): SavedGenerations<Value['state']> {
    return [this.young, this.old].map((values) => Array.from(values, ([key, { state }]) => [key, state]));
  }
}
