import { Arg, Ctx, ID, Int, Query, Resolver } from 'type-graphql';
import type { Message } from '../../src/model/message.js';
import type { ScanKey } from '../../src/store/scan-messages.js';
import { findMessagesAt } from '../../src/store/messages/find-messages-at.js';
import { findMessages } from '../../src/store/messages/find-messages.js';
import { badArgument } from '../basics/bad-argument.js';
import { checkFirst, type Connection, connectionType, toConnection } from '../basics/connection.js';
import { opaque } from '../basics/opaque.js';
import { type Order, OrderEnum } from '../basics/order.js';
import { SafeInt } from '../basics/safe-int.js';
import { TimeRange, toPeriod } from '../basics/time-range.js';
import type { Context } from '../context.js';
import { loadMessage, MESSAGE_ID } from './load-message.js';
import { MessageFilterInput, toMessageFilter } from './message-filter-input.js';
import { MessageType } from './message-type.js';

/** About 10 MB with every field selected. */
const MAX_PAGE = 10_000;

const MessageConnection = connectionType('Message', () => MessageType);
const TIME_CURSOR = opaque('cursor of `messages`', ['integer', 'string', 'integer', 'integer', 'string']);
/** An offset, and which of its copies, since a doubled record must show twice. */
const OFFSET_CURSOR = opaque('cursor of `messagesAt`', ['integer', 'integer']);

const FIRST = { defaultValue: 100, description: `How many messages a page holds, up to ${MAX_PAGE}.` };
const AFTER = { nullable: true, description: 'The `endCursor` of the page before.' };

@Resolver()
export class MessageQueries {
  @Query(() => MessageType, { nullable: true, description: 'One message; null if the store does not hold it.' })
  message(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'A `Message.id`.' }) id: string,
  ): Promise<Message | null> {
    const [timeMs, epoch, partition, offset] = MESSAGE_ID.decode(id, 'id');
    return loadMessage(context, { timeMs, epoch, partition, offset });
  }

  @Query(() => MessageConnection, {
    nullable: true,
    description: 'Messages of every status, by time, then receiver, partition and offset.',
  })
  async messages(
    @Ctx() { reader }: Context,
    @Arg('during', () => TimeRange, { description: "On the messages' `time`." }) during: TimeRange,
    @Arg('filter', () => MessageFilterInput, { nullable: true, description: 'Which messages.' })
    filter: MessageFilterInput | null,
    @Arg('order', () => OrderEnum, { defaultValue: 'OLDEST_FIRST', description: 'Which end first.' }) order: Order,
    @Arg('first', () => Int, FIRST) first: number,
    @Arg('after', () => String, AFTER) after: string | null,
  ): Promise<Connection<Message>> {
    const found = await findMessages(reader, {
      period: toPeriod(during),
      filter: toMessageFilter(filter),
      newestFirst: order === 'NEWEST_FIRST',
      after: after == null ? null : toScanKey(after),
      limit: checkFirst(first, MAX_PAGE) + 1,
    });
    return toConnection(found, { first, after }, ({ timeMs, receiverId, partition, offset, epoch }) =>
      TIME_CURSOR.encode(timeMs, receiverId, partition, offset, epoch),
    );
  }

  @Query(() => MessageConnection, {
    nullable: true,
    description: 'What is stored for these offsets of the raw log, by offset. A doubled record shows twice.',
  })
  async messagesAt(
    @Ctx() { log, reader }: Context,
    @Arg('partition', () => Int, { description: 'A partition of the raw log.' }) partition: number,
    @Arg('firstOffset', () => SafeInt, { description: 'The first offset, included.' }) firstOffset: number,
    @Arg('lastOffset', () => SafeInt, { description: 'The last offset, included.' }) lastOffset: number,
    @Arg('first', () => Int, FIRST) first: number,
    @Arg('after', () => String, AFTER) after: string | null,
  ): Promise<Connection<Message>> {
    checkFirst(first, MAX_PAGE);
    if (partition < 0) throw badArgument('partition', 'must not be negative');
    if (firstOffset < 0) throw badArgument('firstOffset', 'must not be negative');
    if (lastOffset < firstOffset) throw badArgument('lastOffset', 'is before `firstOffset`');
    const [afterOffset, afterCopy] = after == null ? [-1, 0] : OFFSET_CURSOR.decode(after, 'after');

    const { epoch } = await log.extent();
    const span = { epoch, partition, firstOffset: Math.max(firstOffset, afterOffset), endOffset: lastOffset + 1 };
    // Beyond the page: the cursor's own offset, and one that shows whether more follows.
    const found = numberCopies(await findMessagesAt(reader, span, first + 2));
    const unseen = found.filter(({ offset, copy }) => offset > afterOffset || copy > afterCopy);
    return toConnection(unseen, { first, after }, ({ offset, copy }) => OFFSET_CURSOR.encode(offset, copy));
  }
}

function toScanKey(cursor: string): ScanKey {
  const [timeMs, receiverId, partition, offset, epoch] = TIME_CURSOR.decode(cursor, 'after');
  return { timeMs, receiverId, partition, offset, epoch };
}

function numberCopies(byOffset: Message[]): (Message & { copy: number })[] {
  let copy = 0;
  return byOffset.map((message, at) => {
    copy = message.offset === byOffset[at - 1]?.offset ? copy + 1 : 0;
    return Object.assign(message, { copy });
  });
}
