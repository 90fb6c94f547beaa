import { isPlausible } from '../../ingest/time/wall-time.js';
import { parseInstant } from '../model/parse-instant.js';
import type { Period } from '../model/period.js';
import { badSetting, type TimeRangeText } from './setting.js';

/** The `--during` of a command that dates lines with it. The transform would not believe a time outside these bounds. */
export function pastPeriod({ from, to }: TimeRangeText, nowMs: number): Period {
  const period = { fromMs: parseInstant(from) ?? NaN, toMs: parseInstant(to) ?? NaN };
  if (isPlausible(period.fromMs, nowMs) && isPlausible(period.toMs, nowMs)) return period;
  throw badSetting('--during must lie between the year 2000 and now.');
}
