import { DAY_MS, HOUR_MS, MINUTE_MS } from '../../src/model/period.js';
import { defineEnum } from '../basics/define-enum.js';

export const INTERVAL_MS = { MINUTE: MINUTE_MS, TEN_MINUTES: 10 * MINUTE_MS, HOUR: HOUR_MS, DAY: DAY_MS };

export type Interval = keyof typeof INTERVAL_MS;

export const IntervalEnum = defineEnum<Interval>(
  'Interval',
  'The length of a bucket. Buckets start on the UTC clock.',
  {
    MINUTE: 'A minute. Counted from single messages, so it is slower, and reaches only as far back as they are kept.',
    TEN_MINUTES: 'Ten minutes.',
    HOUR: 'An hour.',
    DAY: 'A day, from midnight UTC.',
  },
);
