import { Generations, type SavedGenerations } from './generations.js';
import { ReceiverZone, type ReceiverZoneState } from './receiver-zone.js';
import { Stream, type StreamState } from './stream.js';

/** Changes with the format or meaning of the saved state. A checkpoint of another version is discarded. */
const STATE_VERSION = '1';

interface Saved {
  version: string;
  streams: SavedGenerations<StreamState>;
  zones: SavedGenerations<ReceiverZoneState>;
}

/** What the transform of one partition remembers: the streams and the receivers that were heard most lately. */
export class Memory {
  private readonly streams: Generations<Stream>;
  private readonly zones: Generations<ReceiverZone>;

  constructor(text: string | null) {
    const parsed = text === null ? null : (JSON.parse(text) as Saved);
    const saved = parsed?.version === STATE_VERSION ? parsed : null;
    this.streams = new Generations<Stream>((state) => new Stream(state), saved?.streams);
    this.zones = new Generations<ReceiverZone>((state) => new ReceiverZone(state), saved?.zones);
  }

  /** Lines with no address, such as heartbeats, are a stream of their own. */
  stream(receiverId: string, address: string | null): Stream {
    return this.streams.get(`${address} ${receiverId}`);
  }

  zone(receiverId: string): ReceiverZone {
    return this.zones.get(receiverId);
  }

  save(): string {
    const saved: Saved = { version: STATE_VERSION, streams: this.streams.save(), zones: this.zones.save() };
    return JSON.stringify(saved);
  }
}
