import type { Point } from '../model/geometry.js';
import type { Message } from '../model/message.js';
import { MINUTE_MS, SECOND_MS } from '../model/period.js';

export const ONLINE_MS = 5 * MINUTE_MS;
/** Twice the largest network that the manual sizes. Ids are self-declared, so there must be an end to them. */
const MAX_RECEIVERS = 10_000;
/** The rate is the mean of this many steps, the present one included. */
const RATE_STEPS = 6;
const RATE_STEP_MS = 10 * SECOND_MS;

export interface LiveReceiver {
  /**
   * The range of its messages' times since it came online, or as far back as this process has read. As in
   * `findHistories`, a time is capped at when the message was processed, so that the two sources agree.
   */
  firstSeenMs: number;
  lastSeenMs: number;
  /** The latest it declared. */
  location: Point | null;
  /** Over about the last minute. */
  messagesPerSecond: number;
}

interface Tally extends LiveReceiver {
  /** The range of its messages' arrival times, which a decoder's clock cannot shift. */
  firstHeardMs: number;
  lastHeardMs: number;
  messageCount: number;
  /** Oldest first. */
  steps: { step: number; count: number }[];
}

/** The receivers that have lately sent a current line, of any status. */
export class OnlineReceivers {
  readonly byId = new Map<string, Tally>();

  add(message: Message): void {
    const heardMs = Math.min(message.recordedAtMs, message.processedAtMs);
    if (message.processedAtMs - heardMs >= ONLINE_MS) return;
    let tally = this.byId.get(message.receiverId);
    if (!tally) {
      if (this.byId.size >= MAX_RECEIVERS) return;
      tally = {
        firstSeenMs: Infinity,
        lastSeenMs: 0,
        firstHeardMs: heardMs,
        lastHeardMs: 0,
        location: null,
        messagesPerSecond: 0,
        messageCount: 0,
        steps: [],
      };
      this.byId.set(message.receiverId, tally);
    }
    tally.messageCount++;
    const seenMs = Math.min(message.timeMs, message.processedAtMs);
    tally.firstSeenMs = Math.min(tally.firstSeenMs, seenMs);
    tally.lastSeenMs = Math.max(tally.lastSeenMs, seenMs);
    tally.firstHeardMs = Math.min(tally.firstHeardMs, heardMs);
    countIn(tally, Math.floor(heardMs / RATE_STEP_MS));
    if (heardMs < tally.lastHeardMs) return;
    tally.lastHeardMs = heardMs;
    const { receiverLatitude: latitude, receiverLongitude: longitude } = message;
    tally.location = latitude === null || longitude === null ? null : { latitude, longitude };
  }

  /** Brings the rates up to date and forgets the silent. In a flood of ids, those that sent one line make room. */
  sweep(nowMs: number): void {
    const isFull = this.byId.size >= MAX_RECEIVERS;
    const firstStep = Math.floor(nowMs / RATE_STEP_MS) - RATE_STEPS + 1;
    for (const [id, tally] of this.byId) {
      if (nowMs - tally.lastHeardMs >= ONLINE_MS || (isFull && tally.messageCount === 1)) this.byId.delete(id);
      const count = tally.steps.reduce((sum, { step, count }) => (step >= firstStep ? sum + count : sum), 0);
      const spanMs = nowMs - Math.max(firstStep * RATE_STEP_MS, tally.firstHeardMs);
      tally.messagesPerSecond = (count * SECOND_MS) / Math.max(spanMs, SECOND_MS);
    }
  }
}

function countIn({ steps }: Tally, step: number): void {
  const found = steps.findLast((it) => it.step <= step);
  if (found?.step === step) found.count++;
  else if (found === steps.at(-1)) steps.push({ step, count: 1 });
  if (steps.length > RATE_STEPS) steps.shift();
}
