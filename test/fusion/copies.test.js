import { isCopy } from '../../src/model/fusion/copies.js';
import { FixLog } from '../../src/model/fusion/fix-log.js';
import { cruiseAt, reading } from './readings.js';

test.each([
  [59, 'another', true],
  [61, 'another', false],
  [59, 'the same', true],
  [61, 'the same', false],
])('a place heard again after %i s, behind a late fix at %s place, is a copy: %s', (seconds, place, expected) => {
  const earlier = new FixLog();
  earlier.push(reading('a', 5, cruiseAt(5)));
  earlier.push(reading('b', 1, cruiseAt(place === 'another' ? 1 : 5)));
  earlier.push(reading('a', 60, cruiseAt(60)));
  expect(isCopy(reading('b', 5 + seconds, cruiseAt(5)), earlier)).toBe(expected);
});
