import { compareMessages } from '../message.js';
import { SECOND_MS } from '../period.js';
import type { PositionReading } from '../report.js';
import { COPY_MEMORY_MS, isCopy } from './copies.js';
import { sightingAfter } from './find-sightings.js';
import { FixLog } from './fix-log.js';
import { BEHIND_MS, type Fix, isSameBroadcast, isSamePlace, MAX_SEARCH, SAME_BROADCAST_MS } from './fix.js';
import { canFollow, NEIGHBOUR_MS } from './ghosts.js';
import { judgeReceivers, type Verdicts } from './judge-receivers.js';
import type { Sighting } from './make-report.js';

/** Judging reads a minute of fixes, so its result is kept for a while. */
const JUDGE_EVERY_MS = 5 * SECOND_MS;
/** Beyond this many receivers a new one waits for the next judging, or a flood of ids would cause one for each line. */
const MAX_JUDGED_AT_ONCE = 32;
/** More copies than real networks have receivers in range of one aircraft. */
const MAX_RECEPTIONS = 256;

const NONE: readonly Sighting[] = [];

/** One aircraft's broadcast positions as its readings arrive: the rules of `findSightings`, with no looking ahead. */
export class LiveSightings {
  last: Sighting | undefined;
  /** The last minute's fixes, as copies that do not keep their messages alive. */
  private readonly heard = new FixLog();
  private readonly admitted = new FixLog();
  private held: { fix: Fix; reading: PositionReading } | undefined;
  private verdicts: Verdicts | undefined;
  private judgedMs = -Infinity;
  private newestMs = -Infinity;
  private trustedMs = -Infinity;

  /** The sightings that this reading settles, in time order. */
  add(reading: PositionReading, timeMs: number): readonly Sighting[] {
    const fix = { timeMs, latitude: reading.latitude, longitude: reading.longitude, receiverId: reading.receiverId };
    this.newestMs = Math.max(this.newestMs, timeMs);
    const settled = this.isAdmitted(fix) ? this.follow(fix, reading) : NONE;
    if (settled.length === 0) this.addReception(reading);
    return settled;
  }

  isOutvoted(receiverId: string, timeMs: number): boolean {
    return timeMs - this.judgedMs < BEHIND_MS && this.verdicts?.get(receiverId)?.standing === 'OUTVOTED';
  }

  private isAdmitted(fix: Fix): boolean {
    if (this.newestMs - fix.timeMs > BEHIND_MS) return false;
    this.heard.push(fix);
    const isDue = this.newestMs - this.judgedMs >= JUDGE_EVERY_MS || this.heard.length > 2 * MAX_SEARCH;
    if (isDue || (!this.verdicts!.has(fix.receiverId) && this.verdicts!.size < MAX_JUDGED_AT_ONCE)) this.judge();
    const { standing, lagMs } = this.verdicts!.get(fix.receiverId) ?? {};
    if (standing === 'TRUSTED') this.trustedMs = Math.max(this.trustedMs, fix.timeMs);
    return (
      standing === 'TRUSTED' || (standing === 'STAND_IN' && fix.timeMs - lagMs! - this.trustedMs > SAME_BROADCAST_MS)
    );
  }

  private judge(): void {
    for (const log of [this.heard, this.admitted]) log.trim(this.newestMs - COPY_MEMORY_MS, MAX_SEARCH);
    const voting = this.heard.ofReceiversSince(this.newestMs - BEHIND_MS);
    this.verdicts = judgeReceivers(voting.sort((a, b) => a.timeMs - b.timeMs));
    this.judgedMs = this.newestMs;
  }

  private follow(fix: Fix, reading: PositionReading): readonly Sighting[] {
    const { last, held } = this;
    if (last && fix.timeMs < last.timeMs) return NONE;
    const previous = this.admitted.last();
    if (!previous || fix.timeMs - previous.timeMs > NEIGHBOUR_MS || canFollow(previous, fix)) {
      this.held = undefined;
      return this.settle(fix, reading);
    }
    // Another receiver's copy of a bad broadcast is no second witness.
    if (held && isSamePlace(held.fix, fix) && held.fix.receiverId !== fix.receiverId) return NONE;
    if (held && held.fix.timeMs <= fix.timeMs && canFollow(held.fix, fix)) {
      this.held = undefined;
      return [...this.settle(held.fix, held.reading), ...this.settle(fix, reading)];
    }
    this.held = { fix, reading };
    return NONE;
  }

  private settle(fix: Fix, reading: PositionReading): readonly Sighting[] {
    const isNew = !isCopy(fix, this.admitted);
    this.admitted.push(fix);
    if (!isNew) return NONE;
    this.last = sightingAfter(this.last, reading, fix.timeMs, [reading]);
    return [this.last];
  }

  private addReception(reading: PositionReading): void {
    const { last } = this;
    if (!last || last.receptions.length >= MAX_RECEPTIONS || !isSameBroadcast(last.reading, reading)) return;
    this.last = { ...last, receptions: [...last.receptions, reading].sort(compareMessages) };
  }
}
