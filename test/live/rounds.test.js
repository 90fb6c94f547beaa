import { sleepUntilRound, stopSleeping } from '../../src/live/streams/rounds.js';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test.each([
  [300, 800, [1000, 2000, 3000, 4000, 5000]],
  [1300, 800, [1000, 2000, 3000, 4000, 5000]],
  [1300, 10, [1000, 2000, 3000, 4000, 5000]],
  [3300, 800, [1000, 4000, 5000]],
])('a stall of %i ms within a round gives all %i sleepers the same rounds: %j', async (stallMs, length, expected) => {
  const fakeNow = performance.now;
  let stalledMs = 0;
  performance.now = () => fakeNow() + stalledMs;
  const sleepers = Array.from({ length }, (_, rank) => ({
    intervalMs: 1000,
    rank,
    rounds: [],
    wake(dueMs) {
      if (rank === length / 2) stalledMs = stallMs;
      this.rounds.push(dueMs);
      void Promise.resolve(this).then(sleepUntilRound);
    },
  }));

  sleepers.forEach(sleepUntilRound);
  await jest.advanceTimersByTimeAsync(5500 - stallMs);
  sleepers.forEach(stopSleeping);

  for (const { rounds } of sleepers) expect(rounds).toEqual(expected);
  expect(jest.getTimerCount()).toBe(0);
});
