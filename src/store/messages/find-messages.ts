import { checkBit } from '../../model/check.js';
import type { MessageFilter } from '../../model/message-filter.js';
import type { Message } from '../../model/message.js';
import type { Period } from '../../model/period.js';
import { checkKept } from '../check-kept.js';
import { column, hasBit, oneOf } from '../fragments.js';
import { type ScanKey, scanMessages } from '../scan-messages.js';
import { ALL_FIELDS } from '../select-messages.js';
import { and, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { MESSAGES } from '../tables/tables.js';

export interface MessagePage {
  period: Period;
  filter: MessageFilter;
  newestFirst: boolean;
  after: ScanKey | null;
  limit: number;
}

export function findMessages(reader: Reader, { filter, ...page }: MessagePage): Promise<Message[]> {
  checkKept(reader, MESSAGES, page.period);
  const where = and(
    filter.addresses && oneOf(column('address'), filter.addresses),
    filter.receiverIds && oneOf(column('receiverId'), filter.receiverIds),
    filter.status && sql`${column('status')} = ${filter.status}`,
    filter.failedCheck && hasBit(column('failedChecks'), checkBit(filter.failedCheck)),
  );
  return scanMessages(reader, { ...page, fields: ALL_FIELDS, where });
}
