import type { Point } from '../geometry.js';
import { BEHIND_MS, type Fix, isSameDegree, MAX_SEARCH } from './fix.js';

const NUMBERS_PER_FIX = 3;

/**
 * Fixes in the order they were added, none more than `BEHIND_MS` late, as packed numbers. A minute of a whole sky as
 * objects would be millions of them, and collecting garbage around those would cost more than fusing them.
 */
export class FixLog {
  /** Time, latitude and longitude. */
  private readonly numbers: number[] = [];
  private readonly receiverIds: string[] = [];

  get length(): number {
    return this.receiverIds.length;
  }

  push({ timeMs, latitude, longitude, receiverId }: Fix): void {
    this.numbers.push(timeMs, latitude, longitude);
    // Equal ids from two messages are two strings, and one is enough to keep.
    const previousId = this.receiverIds.at(-1);
    this.receiverIds.push(previousId === receiverId ? previousId : receiverId);
  }

  last(): Fix | undefined {
    return this.length > 0 ? this.at(this.length - 1) : undefined;
  }

  /** The index of the latest fix at a place that comes before `end`, and is no older than `oldestMs`; else -1. */
  visitBefore(end: number, { latitude, longitude }: Point, oldestMs: number): number {
    const { numbers } = this;
    const stop = Math.max(0, this.length - MAX_SEARCH) * NUMBERS_PER_FIX;
    const stopMs = oldestMs - BEHIND_MS;
    for (let at = (end - 1) * NUMBERS_PER_FIX; at >= stop && numbers[at] >= stopMs; at -= NUMBERS_PER_FIX) {
      const isHere = isSameDegree(numbers[at + 1], latitude) && isSameDegree(numbers[at + 2], longitude);
      if (isHere && numbers[at] >= oldestMs) return at / NUMBERS_PER_FIX;
    }
    return -1;
  }

  /** The fixes of the receivers that have one from `sinceMs` on. */
  ofReceiversSince(sinceMs: number): Fix[] {
    const current = new Set(this.receiverIds.filter((_, index) => this.numbers[index * NUMBERS_PER_FIX] >= sinceMs));
    const found: Fix[] = [];
    for (let index = 0; index < this.length; index++)
      if (current.has(this.receiverIds[index])) found.push(this.at(index));
    return found;
  }

  /** Drops from the front what is older than `fromMs`, and whatever else it takes to keep at most `count`. */
  trim(fromMs: number, count: number): void {
    let dropped = Math.max(0, this.length - count);
    while (dropped < this.length && this.numbers[dropped * NUMBERS_PER_FIX] < fromMs) dropped++;
    this.numbers.splice(0, dropped * NUMBERS_PER_FIX);
    this.receiverIds.splice(0, dropped);
  }

  at(index: number): Fix {
    const at = index * NUMBERS_PER_FIX;
    const { numbers } = this;
    return {
      timeMs: numbers[at],
      latitude: numbers[at + 1],
      longitude: numbers[at + 2],
      receiverId: this.receiverIds[index],
    };
  }
}
