/**
 * Seeded chance without a running state: a throw depends only on the seed and on what it is asked about. So any
 * stretch of a simulation comes out the same whether or not the stretch before it was made.
 */
export class Dice {
  private throwCount = 0;

  constructor(private readonly seed: number) {}

  /** Independent dice for one subject. */
  about(subject: number): Dice {
    return new Dice(mix(this.seed, subject));
  }

  /** From 0 up to but not including 1. */
  next(): number {
    return mix(~this.seed, this.throwCount++) / 2 ** 32;
  }

  chance(probability: number): boolean {
    return this.next() < probability;
  }

  between(low: number, high: number): number {
    return low + this.next() * (high - low);
  }

  /** Both ends included. */
  whole(low: number, high: number): number {
    return Math.floor(this.between(low, high + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.whole(0, items.length - 1)];
  }
}

function mix(seed: number, subject: number): number {
  return scramble(scramble(seed + 0x9e3779b9) ^ subject);
}

/** MurmurHash3's finaliser: each bit of the input flips half of the output. */
function scramble(value: number): number {
  let bits = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (bits ^ (bits >>> 16)) >>> 0;
}
