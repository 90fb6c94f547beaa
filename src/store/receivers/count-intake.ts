import { checkBit, CHECKS } from '../../model/check.js';
import type { MessageStatus } from '../../model/message.js';
import type { Period } from '../../model/period.js';
import type { Intake } from '../../model/receivers/intake.js';
import { column, oneOf, table } from '../fragments.js';
import { and, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { INTAKE } from '../tables/tables.js';
import { exactParts, withinPart } from '../traffic/exact-parts.js';
import { rowsOfEach } from './rows-of-each.js';

interface IntakeRow {
  receiverId: string;
  status: MessageStatus;
  failedBits: number;
  count: number;
}

/** Exactly what each receiver sent in the period. */
export async function countIntake(reader: Reader, receiverIds: readonly string[], period: Period): Promise<Intake[]> {
  const answers = await Promise.all(
    exactParts(reader, INTAKE, period).map((part) =>
      reader.rows<IntakeRow>(sql`
        SELECT ${column('receiverId')} AS "receiverId", ${column('status')} AS "status",
          ${column('failedChecks')} AS "failedBits",
          ${part.source === INTAKE ? sql`SUM(message_count)` : sql`COUNT(*)`} AS "count"
        FROM ${table(part.source, part.period)}
        WHERE ${and(withinPart(part), oneOf(column('receiverId'), receiverIds))}
        GROUP BY 1, 2, 3`),
    ),
  );
  return rowsOfEach(receiverIds, answers.flat()).map(toIntake);
}

function toIntake(rows: IntakeRow[]): Intake {
  const total = (wanted: (row: IntakeRow) => unknown): number =>
    rows.reduce((sum, row) => (wanted(row) ? sum + row.count : sum), 0);
  return {
    messageCount: total(() => true),
    rejectedCount: total((row) => row.status === 'REJECTED'),
    failedChecks: CHECKS.map((check) => ({ check, count: total((row) => row.failedBits & checkBit(check)) }))
      .filter(({ count }) => count > 0)
      .sort((a, b) => b.count - a.count),
  };
}
