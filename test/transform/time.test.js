import * as fc from 'fast-check';
import { rerun } from '../../ingest/transform/rerun.js';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/model/period.js';
import { failed, line, NOON_MS, record, stamp, transform, transformAll } from './example-lines.js';

/** One receiver's lines as `[true time, zone in hours, lateness, address]`. */
const recordsOf = (rows) =>
  rows.map(([timeMs, hours, lateMs = 0, address]) =>
    record(line({ wallMs: timeMs + hours * HOUR_MS, address }), { atMs: timeMs + lateMs }),
  );
const live = (...rows) => transformAll(recordsOf(rows));
const errorsMs = (rows) => live(...rows).map((message, index) => message.timeMs - rows[index][0]);

test('a live line in any zone gets its instant to the millisecond, whatever the header says', async () => {
  const quarters = fc.integer({ min: -48, max: 56 });
  const lateness = fc.integer({ min: -MINUTE_MS, max: 14 * MINUTE_MS - 1 });
  await fc.assert(
    fc.property(
      quarters,
      lateness,
      fc.nat(400 * DAY_MS),
      fc.constantFrom('IST', 'UTC', '+04', ''),
      (quarter, lateMs, sinceMs, ClientTimezone) => {
        const timeMs = NOON_MS + sinceMs;
        const message = transform(line({ wallMs: timeMs + quarter * 15 * MINUTE_MS }), {
          atMs: timeMs + lateMs,
          headers: { ClientTimezone },
        });
        expect(message).toMatchObject({ timeMs, timeSource: 'INFERRED_ZONE', failedChecks: 0 });
      },
    ),
    {
      seed: 2,
      numRuns: 500,
      examples: [
        [42, 0, 0, 'IST'],
        [23, -MINUTE_MS, 0, ''],
        [-48, 14 * MINUTE_MS - 1, 0, ''],
      ],
    },
  );
});

test.each([
  [0, 1],
  [1, 0],
  [11, 10.5],
])('a stream follows its clock from %s h to %s h', (before, after) => {
  const messages = live([NOON_MS, before], [NOON_MS + 1000, after], [NOON_MS + 2000, after]);
  expect(messages.map((message) => message.timeMs - NOON_MS)).toEqual([0, 1000, 2000]);
});

test.each([3, 30])('an aircraft’s last lines keep their instants when they are held for %s hours', (hours) => {
  const messages = live([NOON_MS, 9], [NOON_MS + 5000, 9, hours * HOUR_MS], [NOON_MS + 300_000, 9, hours * HOUR_MS]);
  expect(messages.map((message) => message.timeMs - NOON_MS)).toEqual([0, 5000, 300_000]);
});

test('a stream whose first line was held is put right by the first that is not', () => {
  expect(live([NOON_MS, 9, 20 * MINUTE_MS], [NOON_MS + 1000, 9])[1].timeMs).toBe(NOON_MS + 1000);
});

describe('on a quiet night', () => {
  const LATER_MS = NOON_MS + 2 * HOUR_MS;
  const SUNDAY_MS = Date.parse('2023-10-29T00:30:00Z');

  test.each([
    [9, 20],
    [1, 65],
    [-10, 310],
  ])(
    'the first lines of aircraft and heartbeats in zone %s keep their instants when held for %s minutes',
    (hours, minutes) => {
      const held = ['A00001', 'A00001', '000000', 'A00002'].map((address, index) => {
        const sinceMs = index * 100_000;
        return [LATER_MS + sinceMs, hours, minutes * MINUTE_MS - sinceMs, address];
      });
      const rows = [[NOON_MS, hours], ...held];
      expect(errorsMs(rows)).toEqual([0, 0, 0, 0, 0]);
      const messages = live(...rows);
      expect(recordsOf(rows).map((each, index) => rerun(each, messages[index].recalled))).toEqual(messages);
    },
  );

  test.each([
    ['summer time ends', [SUNDAY_MS, 2], [SUNDAY_MS + 2 * HOUR_MS, 1, 507_000, 'A00001']],
    ['the decoder gives way to one that writes UTC', [NOON_MS, 1], [LATER_MS, 0, 200, 'A00001']],
    ['a second decoder writes UTC', [NOON_MS, 9], [LATER_MS, 0, 507_000, 'A00001']],
    ['the receiver comes back days later', [NOON_MS, 2], [NOON_MS + 2 * DAY_MS, 1, 507_000, 'A00001']],
  ])('no line is taken for held when %s', (_, ...rows) => {
    expect(errorsMs(rows)).toEqual([0, 0]);
  });

  test('an aircraft that is back 65 minutes later, when summer time has ended, is not taken for held', () => {
    const backMs = SUNDAY_MS + 65 * MINUTE_MS;
    const rows = [
      [SUNDAY_MS, 2],
      [backMs, 1, 200],
      [backMs + 5000, 1, 20_000],
    ];
    expect(errorsMs(rows)).toEqual([0, 0, 0]);
  });

  test('a changed clock that passes for a held line misdates no more lines than a buffer holds', () => {
    const after = Array.from({ length: 200 }, (_, index) => [LATER_MS + index * 100, 0, 30_000, 'A00001']);
    expect(errorsMs([[NOON_MS, 1], ...after]).slice(129)).toEqual(Array(72).fill(0));
  });
});

test('lines with no stamps take their records’ timestamps, and a clump of them is no jump', () => {
  const clump = [0, 1, 2].map((step) =>
    line({ generated: ',', latitude: 50 + step / 20, longitude: 8, altitude: 9000 + step * 1000 }),
  );
  for (const message of transformAll(clump.map((text) => record(text, { atMs: NOON_MS + 7 })))) {
    expect(message).toMatchObject({ timeMs: NOON_MS + 7, timeSource: 'RECORD_TIMESTAMP', failedChecks: 0 });
  }
});

test.each([stamp(NOON_MS - 3 * DAY_MS), stamp(NOON_MS + 3 * DAY_MS), '2024/05/01,25:00:00.000'])(
  'with the generated time %s the logged time is used, and the check fails',
  (generated) => {
    const message = transform(line({ generated, logged: stamp(NOON_MS - 123) }));
    expect([message.timeMs, failed(message)]).toEqual([NOON_MS - 123, ['TIME']]);
  },
);

test.each([
  '2023/02/29,12:00:00.000',
  '2024/04/31,12:00:00.000',
  '2024/05/00,12:00:00.000',
  '1999/12/31,23:59:59.999',
  '0024/05/01,12:00:00.000',
  '1/5/2024,12:00:00.000',
  '2024/05/01,00:15.4',
  '2024/05/01,',
  stamp(NOON_MS + DAY_MS + 1),
])('the stamp %s gives way to the record’s timestamp, and the check fails', (generated) => {
  const message = transform(line({ generated }));
  expect(message).toMatchObject({ status: 'ACCEPTED', timeMs: NOON_MS, timeSource: 'RECORD_TIMESTAMP' });
  expect(failed(message)).toEqual(['TIME']);
});

test.each([
  ['18:28:59.1000', '18:29:00.000'],
  ['18:28:59.1', '18:28:59.100'],
  ['18:28:59.123456', '18:28:59.123'],
  ['8:28:59', '08:28:59.000'],
])('the time of day %s is %s', (written, meant) => {
  expect(transform(line({ generated: `2016/03/10,${written}` })).timeMs).toBe(Date.parse(`2016-03-10T${meant}Z`));
});

test.each([
  ['JST', 9, 'DECLARED_ZONE'],
  ['+04', 4, 'DECLARED_ZONE'],
  ['+0545', 5.75, 'DECLARED_ZONE'],
  ['-03:30', -3.5, 'DECLARED_ZONE'],
  ['+14', 14, 'DECLARED_ZONE'],
  ['IST', 0, 'ASSUMED_UTC'],
  ['CST', 0, 'ASSUMED_UTC'],
  ['', 0, 'ASSUMED_UTC'],
])('a recording over 27 hours old, sent with the zone %j, keeps its own date', (ClientTimezone, hours, timeSource) => {
  const timeMs = NOON_MS - 27 * HOUR_MS;
  const message = transform(line({ wallMs: timeMs + hours * HOUR_MS }), { headers: { ClientTimezone } });
  expect(message).toMatchObject({ timeMs, timeSource, failedChecks: 0 });
});

test('a time that an import has settled is taken as it is, unless it is a stray date', () => {
  const at = (headers) => transform(line(), { headers });
  expect(at({ ContrailTime: String(NOON_MS - 5) })).toMatchObject({ timeMs: NOON_MS - 5, timeSource: 'DECLARED_ZONE' });
  expect(at({ ContrailSpreadTime: String(NOON_MS - 5) })).toMatchObject({ timeMs: NOON_MS - 5, timeSource: 'SPREAD' });
  for (const ContrailTime of ['', '1', 'soon', '9e15']) expect(at({ ContrailTime }).timeMs).toBe(NOON_MS);
});
