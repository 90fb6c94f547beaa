import { DAY_MS, floorTo } from '../model/period.js';
import type { Table } from './tables/table.js';

/** How many days of data are kept. Null keeps all. */
export interface Retention {
  messageDays: number | null;
  rollUpDays: number | null;
}

export function retentionDays(table: Table, retention: Retention): number | null {
  return table.bucketMs === null ? retention.messageDays : retention.rollUpDays;
}

/** Data goes in whole UTC days, as Druid's segments do, so no bucket is ever half there. */
export function keptSinceMs(table: Table, retention: Retention, nowMs: number): number {
  const days = retentionDays(table, retention);
  return days === null ? 0 : Math.max(0, floorTo(nowMs - days * DAY_MS, DAY_MS));
}
