import { setTimeout } from 'node:timers/promises';
import type { RawPosition } from '../../src/log/kafka/enriched-topic.js';
import type { Log } from '../../src/log/log.js';
import { ContrailError } from '../../src/model/contrail-error.js';
import { SECOND_MS } from '../../src/model/period.js';
import { table } from '../../src/store/fragments.js';
import { sql } from '../../src/store/sql.js';
import type { Store } from '../../src/store/store.js';
import { MESSAGES, TABLES } from '../../src/store/tables/tables.js';
import { messageCounts } from '../../src/store/message-counts.js';
import type { Supervisors } from './supervisors.js';

const POLL_MS = SECOND_MS;

/**
 * Starts all supervisors on a recreated enriched topic, and has the transform write again what the message table never
 * read of the old one. Gives a warning for each roll-up that had read more or less than that table.
 */
export async function restartOnNewTopic(
  { supervisors, log, store }: { supervisors: Supervisors; log: Log; store: Store },
  actor: string,
): Promise<string[]> {
  for (const id of supervisors.ids) {
    if (!(await supervisors.overlord.spec(id))) await supervisors.apply(actor, [id]);
    await supervisors.act(actor, id, 'suspend');
  }
  // A reset kills tasks, and with them the rows that they have not published.
  for (const id of supervisors.ids) while (await supervisors.overlord.isReading(id)) await setTimeout(POLL_MS);
  for (const each of TABLES) {
    if ((await store.unloaded(each)).length === 0) continue;
    throw new ContrailError(
      'UNAVAILABLE',
      `Druid has not loaded all of ${store.tableName(each)}. Try again once it has.`,
    );
  }
  const stored = await storedPosition(log, store);
  const uneven = (await messageCounts(store.reader())).filter(({ count, expected }) => count !== expected);
  for (const id of supervisors.ids) await supervisors.moveToNewTopic(actor, id);
  await supervisors.enriched.accept(stored);
  for (const id of supervisors.ids) await supervisors.act(actor, id, 'resume');
  return uneven.map(
    ({ table: rollUp, count, expected }) =>
      `${store.tableName(rollUp)} had counted ${count} messages where ${store.tableName(MESSAGES)} has ${expected}, and stays off by that much.`,
  );
}

async function storedPosition(log: Log, store: Store): Promise<RawPosition> {
  const { epoch, partitions } = await log.extent();
  const rows = await store.reader().rows<{ partition: number; offset: number }>(sql`
    SELECT raw_partition AS "partition", MAX(raw_offset) AS "offset"
    FROM ${table(MESSAGES, null)} WHERE raw_epoch = ${epoch} GROUP BY 1`);
  const offsets = partitions.map(({ partition, firstOffset }) => {
    const last = rows.find((row) => row.partition === partition);
    return last ? last.offset + 1 : firstOffset;
  });
  return { epoch, offsets };
}
