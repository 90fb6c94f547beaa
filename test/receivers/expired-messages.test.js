import { DAY_MS, MINUTE_MS } from '../../src/model/period.js';
import { exactParts } from '../../src/store/traffic/exact-parts.js';
import { countTraffic } from '../../src/store/traffic/count-traffic.js';
import { MESSAGES, PRESENCE, RANGE } from '../../src/store/tables/tables.js';
import { positions, START_MS, useEmbedded } from '../store/embedded.js';

const open = useEmbedded();
const reader = { keptSinceMs: (table) => (table === MESSAGES ? Date.parse('2024-08-10T00:00Z') : 0) };
const between = (from, to) => ({ fromMs: Date.parse(`2024-08-${from}Z`), toMs: Date.parse(`2024-08-${to}Z`) });

test('after retention has deleted the messages, the range that a refusal names still has their count', async () => {
  let nowMs = START_MS + 30 * MINUTE_MS;
  const embedded = await open({ retention: { messageDays: 1, rollUpDays: null }, clock: () => nowMs });
  await embedded.log.append(positions(0, 1500));
  const count = async (fromMinute, toMinute) => {
    const period = { fromMs: START_MS + fromMinute * MINUTE_MS, toMs: START_MS + toMinute * MINUTE_MS };
    return (await countTraffic(embedded.reader, { period, stepMs: null, receiverIds: null }))[0].messageCount;
  };
  expect(await count(3, 17)).toBe(14 * 60);

  nowMs += 3 * DAY_MS;
  await embedded.upkeep();
  expect(await embedded.messages()).toEqual([]);
  await expect(count(3, 17)).rejects.toThrow('from 2023-05-01T00:00:00.000Z to 2023-05-01T00:20:00.000Z');
  expect(await count(0, 20)).toBe(20 * 60);
});

describe('once messages have expired', () => {
  test.each([
    ['both edges', PRESENCE, ['08T10:03', '09T11:17'], ['08T10:00', '09T11:20']],
    ['the older edge', PRESENCE, ['08T10:03', '11T11:17'], ['08T10:00', '11T11:17']],
    ['one bucket twice', PRESENCE, ['08T10:03', '08T10:04'], ['08T10:00', '08T10:10']],
    ['an hour', RANGE, ['08T10:10', '08T12:30'], ['08T10:00', '08T13:00']],
  ])('a range that cuts %s is refused with the nearest that works', (_, rollUp, asked, nearest) => {
    const [from, to] = nearest.map((time) => `2024-08-${time}:00.000Z`);
    expect(() => exactParts(reader, rollUp, between(...asked))).toThrow(
      `nearest range that works is from ${from} to ${to}`,
    );
    expect(exactParts(reader, rollUp, between(...nearest))[0].source).toBe(rollUp);
  });

  test('traffic by the minute is refused with the interval that works', async () => {
    const question = { period: between('09T10:00', '09T11:00'), stepMs: 60_000, receiverIds: null };
    await expect(countTraffic(reader, question)).rejects.toThrow(/before 2024-08-10.*TEN_MINUTES/);
  });
});
