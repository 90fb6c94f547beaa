import { openTransformer } from '../../ingest/transform/open-transformer.js';
import { CurrentSky } from '../../src/live/current-sky.js';
import { pulledStream } from '../../src/live/streams/pulled-stream.js';
import { entriesOf, line } from './lines.js';

/** A new sky for each test, on jest's clock, that hears lines through the real transform. */
export function useFakeTimeSky() {
  let transformer;
  let offset;
  let streams;
  const world = {
    send(lines, options) {
      const place = () => ({ topic: 'raw', epoch: 'one', partition: 0, offset: offset++ });
      const messages = entriesOf(lines, options).map((entry) => transformer.apply(Object.assign(entry, place())));
      for (const message of messages) message.processedAtMs = Date.now();
      world.sky.add(messages);
    },

    hear: (address, values, options) => world.send([line(address, Date.now(), values)], options),

    async pass(seconds) {
      for (let second = 0; second < seconds; second++) {
        await jest.advanceTimersByTimeAsync(1000);
        world.sky.sweep();
      }
    },

    /** Opens a stream, and gives the list that its values go into. */
    async collect(open) {
      const stream = pulledStream(open);
      const values = [];
      streams.push(stream);
      void (async () => {
        for await (const value of stream) values.push(value);
      })();
      await jest.advanceTimersByTimeAsync(0);
      return values;
    },
  };

  beforeEach(() => {
    jest.useFakeTimers({ now: Date.UTC(2026, 6, 14, 12) });
    [transformer, offset, streams] = [openTransformer(null), 0, []];
    world.sky = Object.assign(new CurrentSky(() => Date.now()), { isFilled: true });
  });

  afterEach(async () => {
    await Promise.all(streams.map((stream) => stream.return()));
    // A round that is under way ends in the next turn of the event loop.
    await jest.advanceTimersByTimeAsync(1);
    const left = { timers: jest.getTimerCount(), watchers: world.sky.counts().watchers };
    jest.useRealTimers();
    expect(left).toEqual({ timers: 0, watchers: 0 });
  });

  return world;
}
