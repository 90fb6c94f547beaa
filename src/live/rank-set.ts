/** Some of the places of a list, a bit each, so that they come out in order without being sorted. */
export class RankSet {
  readonly #words: Int32Array;

  constructor(length: number) {
    this.#words = new Int32Array(Math.ceil(length / 32));
  }

  /** `bit` is 1, or 0 to do nothing. */
  addIf(bit: number, rank: number): void {
    this.#words[rank >> 5] |= bit << rank;
  }

  /** The list's items at these places. It leaves the set empty. */
  takeFrom<Item>(list: readonly Item[]): Item[] {
    const words = this.#words;
    const taken: Item[] = [];
    for (let word = 0; word < words.length; word++) {
      let bits = words[word];
      if (bits === 0) continue;
      words[word] = 0;
      for (; bits !== 0; bits &= bits - 1) taken.push(list[32 * word + 31 - Math.clz32(bits & -bits)]);
    }
    return taken;
  }
}
