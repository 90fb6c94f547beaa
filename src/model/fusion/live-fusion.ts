import { type AircraftState, holdsPosition, type Position, type Reading } from '../report.js';
import { STATE_EXPIRY_MS, VALUE_FIELDS } from './fields.js';
import { SAME_BROADCAST_MS } from './fix.js';
import { LatestValues } from './latest-values.js';
import { LiveSightings } from './live-sightings.js';
import { makePosition, makeState, type Subject } from './make-report.js';

/** More than real networks have in range of one aircraft. Readings of further ones count, but they are not listed. */
const MAX_RECEIVERS = 256;

const NONE: readonly never[] = [];

/** One aircraft's state and positions, kept up as its readings arrive. */
export class LiveFusion implements Subject {
  readonly excludedReceiverIds = NONE;
  private readonly latest = new LatestValues(VALUE_FIELDS, MAX_RECEIVERS);
  private readonly sightings = new LiveSightings();
  /** Sorted, and replaced rather than changed, so that states share it. */
  private receiverIds: readonly string[] = NONE;
  private heardMs: number[] = [];
  private lastSeenMs = -Infinity;
  private current: AircraftState | null = null;
  private currentUntilMs = Infinity;

  constructor(readonly address: string) {}

  /**
   * The positions that this reading settles: none, one, or two if it bears out one that was held back. Their times
   * never go back. A stamp ahead of `arrivedMs` counts as `arrivedMs`, so that a fast clock pins and hides nothing.
   */
  add(reading: Reading, arrivedMs: number): readonly Position[] {
    const timeMs = reading.timeMs - arrivedMs > SAME_BROADCAST_MS ? arrivedMs : reading.timeMs;
    const settled = holdsPosition(reading) ? this.sightings.add(reading, timeMs) : NONE;
    this.latest.add(reading, this.sightings.isOutvoted(reading.receiverId, timeMs), timeMs);
    this.hear(reading.receiverId, timeMs);
    this.currentUntilMs = -Infinity;
    if (settled.length === 0) return NONE;
    return settled.map((sighting) => makePosition(this, sighting, this.latest.sourcesAt(timeMs, sighting.reading)));
  }

  /** Null after a minute's silence. It is the same object until a reading arrives or a value expires. */
  state(nowMs: number): AircraftState | null {
    if (nowMs < this.currentUntilMs) return this.current;
    const isFresh = (timeMs: number): boolean => nowMs - timeMs < STATE_EXPIRY_MS;
    if (!this.heardMs.every(isFresh)) {
      this.receiverIds = this.receiverIds.filter((_, index) => isFresh(this.heardMs[index]));
      this.heardMs = this.heardMs.filter(isFresh);
    }
    const { last } = this.sightings;
    const sighting = last && isFresh(last.timeMs) ? last : undefined;
    const hearing = { address: this.address, atMs: null, lastSeenMs: this.lastSeenMs, receiverIds: this.receiverIds };
    const oldestMs = Math.min(sighting?.timeMs ?? Infinity, ...this.heardMs);
    this.currentUntilMs = Math.min(oldestMs + STATE_EXPIRY_MS, this.latest.nextExpiryMs(nowMs));
    this.current = this.heardMs.length > 0 ? makeState(hearing, sighting, this.latest.sourcesAt(nowMs)) : null;
    return this.current;
  }

  private hear(receiverId: string, timeMs: number): void {
    this.lastSeenMs = Math.max(this.lastSeenMs, timeMs);
    const index = this.receiverIds.indexOf(receiverId);
    if (index >= 0) {
      this.heardMs[index] = Math.max(this.heardMs[index], timeMs);
    } else if (this.receiverIds.length < MAX_RECEIVERS) {
      this.receiverIds = [...this.receiverIds, receiverId].sort();
      this.heardMs.splice(this.receiverIds.indexOf(receiverId), 0, timeMs);
    }
  }
}
