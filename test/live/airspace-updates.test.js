import * as fc from 'fast-check';
import { airspaceUpdates } from '../../src/live/streams/airspace-updates.js';
import { pulledStream } from '../../src/live/streams/pulled-stream.js';
import { useFakeTimeSky } from './fake-time-sky.js';
import { addressOf } from './lines.js';

const world = useFakeTimeSky();
const VIEW = { filter: { maxAltitudeFt: 10_000 }, nearestTo: null, first: 2 };
const opener = (view, intervalMs) => (signal) => airspaceUpdates(world.sky, { view, intervalMs, key: 'same' }, signal);
const brief = ({ reset, updated, removed, totalCount }) =>
  [
    reset && 'reset',
    ...updated.map((it) => it.address),
    ...removed.map((it) => `${it.address} ${it.reason}`),
    totalCount,
  ]
    .filter((part) => part !== false)
    .join(', ');

describe('airspace updates', () => {
  test('are a snapshot, then only changes, and removals with their reason', async () => {
    world.hear('00000B', { altitudeFt: 9000 });
    world.hear('00000C', { altitudeFt: 9900 });
    const updates = await world.collect(opener(VIEW, 1000));
    await world.pass(3);
    world.hear('00000A', { altitudeFt: 5000 });
    await world.pass(3);
    world.hear('00000B', { altitudeFt: 9025 });
    await world.pass(30);
    world.hear('00000B', { altitudeFt: 10_025 });
    await world.pass(30);
    expect(updates.map(brief)).toEqual([
      'reset, 00000B, 00000C, 2',
      '00000A, 00000C OVER_LIMIT, 3',
      '00000B, 3',
      '00000C, 00000B LEFT_FILTER, 2',
      '00000C TIMED_OUT, 1',
      '00000A TIMED_OUT, 0',
    ]);
  });

  test("come at the client's interval, with the newest state", async () => {
    const updates = await world.collect(opener(VIEW, 5000));
    for (let second = 0; second < 15; second++) {
      world.hear('00000A', { altitudeFt: 25 * (second + 1) });
      await world.pass(1);
    }
    expect(updates.map(({ updated }) => updated[0]?.altitudeFt)).toEqual([undefined, 125, 250, 375]);
  });

  test('keep every reader of one view equal to the query, whenever each joins and however seldom it reads', async () => {
    const view = { ...VIEW, first: 5 };
    const steps = await fc.sample(fc.tuple(fc.array(fc.nat(11)), fc.nat(15)), { seed: 6, numRuns: 300 });
    const readers = Array.from({ length: 4 }, () => ({ stream: pulledStream(opener(view, 1000)), shown: new Map() }));
    let checks = 0;
    for (const [heard, readerBits] of steps) {
      readers.forEach((reader, index) => {
        if (!(readerBits & (1 << index))) return;
        reader.pull ??= reader.stream.next().then(({ value }) => {
          for (const { address } of value?.removed ?? []) expect(reader.shown.delete(address)).toBe(true);
          for (const state of value?.updated ?? []) reader.shown.set(state.address, state);
          Object.assign(reader, { pull: null, hasRead: !value?.reset });
        });
      });
      await jest.advanceTimersByTimeAsync(0);
      for (const index of heard) world.hear(addressOf(index), { altitudeFt: Date.now() % 3000 ? 10_000 : 10_025 });
      const { states } = world.sky.airspace(view);
      await world.pass(1);
      for (const reader of readers.filter((it) => it.hasRead || it.pull)) {
        expect(reader.shown).toEqual(new Map(states.map((state) => [state.address, state])));
        reader.hasRead = false;
        checks++;
      }
    }
    await Promise.all(readers.map(({ stream }) => stream.return()));
    expect(checks).toBeGreaterThan(300);
  });
});

test('a failure in a later round ends the stream with its error, not as if it were complete', async () => {
  const stream = pulledStream(opener({ filter: {}, nearestTo: null, first: 10 }, 1000));
  await stream.next();
  world.hear('4CA2D6', { latitude: 1, longitude: 1 });
  jest.spyOn(world.sky, 'airspace').mockImplementation(() => {
    throw new Error('injected');
  });
  const outcome = stream.next().catch((error) => error.message);
  await world.pass(1);
  expect([await outcome, await stream.next()]).toEqual(['injected', { done: true }]);
});
