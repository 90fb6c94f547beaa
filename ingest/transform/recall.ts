import type { Point } from '../../src/model/geometry.js';
import type { Message } from '../../src/model/message.js';
import { MINUTE_MS } from '../../src/model/period.js';
import type { Memory } from './memory.js';
import type { Stream } from './stream.js';

export type Timing = Pick<Message, 'timeMs' | 'timeSource'>;

/** All that the transform may ask about the lines before the one that it is reading. */
export interface Recall {
  /** The answers that a line alone would not have given, such as `zone=540;position=jumps;`, in minutes east of UTC. */
  readonly notes: string;
  /** The zone of a live line, given what its own record suggests. */
  zoneOffsetMs(wallMs: number, inferredMs: number | null): number | null;
  /** Null if there is nothing recent to compare with. */
  altitudeFits(altitudeFt: number, geometric: boolean, timing: Timing): boolean | null;
  positionFits(point: Point, timing: Timing): boolean | null;
}

/** Asks the memory on behalf of one message, and notes the answers. */
export class NotingRecall implements Recall {
  notes = '';
  private readonly stream: Stream;

  constructor(
    private readonly memory: Memory,
    private readonly message: Message,
  ) {
    this.stream = memory.stream(message.receiverId, message.address);
  }

  zoneOffsetMs(wallMs: number, inferredMs: number | null): number | null {
    const { receiverId, recordedAtMs } = this.message;
    // The stream is not told what the receiver's zone makes of it, so that a wrong guess there does not last.
    const suggestedMs = this.stream.zoneOffsetMs(wallMs, recordedAtMs, inferredMs);
    const offsetMs = this.memory.zone(receiverId).settle(wallMs, recordedAtMs, suggestedMs);
    if (offsetMs !== null && offsetMs !== inferredMs) this.notes += `zone=${offsetMs / MINUTE_MS};`;
    return offsetMs;
  }

  altitudeFits(altitudeFt: number, geometric: boolean, timing: Timing): boolean | null {
    const fits = this.stream.altitudeFits(altitudeFt, geometric, timing);
    if (fits !== null) this.notes += fits ? 'altitude=fits;' : 'altitude=jumps;';
    return fits;
  }

  positionFits(point: Point, timing: Timing): boolean | null {
    const fits = this.stream.positionFits(point, timing);
    if (fits !== null) this.notes += fits ? 'position=fits;' : 'position=jumps;';
    return fits;
  }
}

/** Gives the answers in a `NotingRecall`'s notes again. With no notes, it is a stream with no past. */
export function recallFrom(notes: string): Recall {
  const noted = (name: string) => new RegExp(`${name}=([^;]*);`).exec(notes)?.[1];
  const fits = (name: string) => (noted(name) === undefined ? null : noted(name) === 'fits');
  const zone = noted('zone');
  return {
    notes,
    zoneOffsetMs: (_wallMs, inferredMs) => (zone === undefined ? inferredMs : Number(zone) * MINUTE_MS),
    altitudeFits: () => fits('altitude'),
    positionFits: () => fits('position'),
  };
}
