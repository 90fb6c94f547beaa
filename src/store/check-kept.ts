import { ContrailError } from '../model/contrail-error.js';
import { STATE_EXPIRY_MS } from '../model/fusion/fields.js';
import type { Period } from '../model/period.js';
import type { Reader } from './store.js';
import type { Table } from './tables/table.js';
import { MESSAGES } from './tables/tables.js';

/**
 * Refuses a period from which retention may have removed rows. Its answer would pass for a quiet sky. It is for the
 * period that a caller asked for: the margins around it, and reads of all time, take what is left.
 */
export function checkKept(reader: Reader, table: Table, { fromMs, toMs }: Period, advice?: string): void {
  const keptSinceMs = reader.keptSinceMs(table);
  if (keptSinceMs === 0 || fromMs >= Math.min(keptSinceMs, toMs)) return;
  const [since, firstSky] = [keptSinceMs, keptSinceMs + STATE_EXPIRY_MS].map((ms) => new Date(ms).toISOString());
  const [subject, usualAdvice] =
    table === MESSAGES
      ? ['Messages and positions', `"during" can start there, and "at" can be ${firstSky} or later.`]
      : ['Flights, traffic, coverage and receiver figures', '"during" can start there.'];
  throw new ContrailError('BAD_USER_INPUT', `${subject} before ${since} are past retention. ${advice ?? usualAdvice}`);
}
