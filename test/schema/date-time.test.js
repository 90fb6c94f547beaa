import * as fc from 'fast-check';
import { DateTime } from '../../resolvers/basics/date-time.js';

test('any run of instants is written as the platform writes them, and read back', async () => {
  const steps = fc.array(fc.integer({ min: -90_000, max: 90_000 }));
  const property = fc.property(fc.integer({ min: -1e12, max: 1e13 }), steps, (startMs, offsets) => {
    for (const timeMs of offsets.map((offset) => startMs + offset)) {
      expect(DateTime.serialize(timeMs)).toBe(new Date(timeMs).toISOString());
      expect(DateTime.parseValue(DateTime.serialize(timeMs))).toBe(timeMs);
    }
  });
  await fc.assert(property, { seed: 2 });
});

test('an offset is honoured', () => {
  expect(DateTime.parseValue('2026-07-14t07:51:00+05:45')).toBe(Date.UTC(2026, 6, 14, 2, 6));
});

test('digits past the millisecond are dropped, however many', () => {
  expect(DateTime.parseValue('2026-07-14T02:06:00.123999999999Z')).toBe(Date.UTC(2026, 6, 14, 2, 6, 0, 123));
});

test.each([
  '2026-07-14T02:06:00',
  '2026-07-14',
  '2026-02-30T00:00:00Z',
  '2026-07-14T02:06:60Z',
  '2026-07-14T02:06:00+25:00',
  1e12,
])('%s is refused', (value) => expect(() => DateTime.parseValue(value)).toThrow('RFC 3339 with an offset'));
