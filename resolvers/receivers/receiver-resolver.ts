import { Arg, Ctx, FieldResolver, Float, ID, Int, Query, Resolver, Root } from 'type-graphql';
import type { LiveReceiver } from '../../src/live/online-receivers.js';
import type { Point } from '../../src/model/geometry.js';
import { compareText } from '../../src/model/message.js';
import { findReceiverIds } from '../../src/store/receivers/find-receiver-ids.js';
import { checkFirst, type Connection, connectionType, toConnection } from '../basics/connection.js';
import { DateTime } from '../basics/date-time.js';
import { opaque } from '../basics/opaque.js';
import { PointType } from '../basics/point-type.js';
import type { Context } from '../context.js';
import { loadHistory } from './loaders.js';
import { ReceiverType } from './receiver-type.js';

const MAX_FIRST = 1000;
const CURSOR = opaque('receiver cursor', ['string']);
const ReceiverConnection = connectionType('Receiver', () => ReceiverType);

/** Who the receivers are. The sky answers for those that are online, so that this works while the store is away. */
@Resolver(() => ReceiverType)
export class ReceiverResolver {
  @Query(() => ReceiverConnection, { nullable: true, description: 'Receivers that are online or stored, by id.' })
  async receivers(
    @Ctx() { sky, reader }: Context,
    @Arg('online', () => Boolean, {
      nullable: true,
      description: 'Only those online, which needs no store, or only those not.',
    })
    online: boolean | null | undefined,
    @Arg('first', () => Int, { defaultValue: 100, description: `The size of the page, up to ${MAX_FIRST}.` })
    first: number,
    @Arg('after', () => String, { nullable: true, description: 'The `endCursor` of the page before.' })
    after: string | null | undefined,
  ): Promise<Connection<ReceiverType>> {
    checkFirst(first, MAX_FIRST);
    const afterId = after == null ? null : CURSOR.decode(after, 'after')[0];
    const stored = online ? [] : await findReceiverIds(reader);
    const live = await sky.receivers();
    const found = [...new Set([...stored, ...live.keys()])]
      .filter((id) => (online == null || live.has(id) === online) && (afterId === null || compareText(id, afterId) > 0))
      .sort(compareText)
      .map((id) => ({ id }));
    return toConnection(found, { first, after }, ({ id }) => CURSOR.encode(id));
  }

  @Query(() => ReceiverType, { nullable: true, description: 'One receiver; null if it was never heard from.' })
  async receiver(
    @Ctx() context: Context,
    @Arg('id', () => ID, { description: 'Its `ClientID` header.' }) id: string,
  ): Promise<ReceiverType | null> {
    return (await findLiveReceiver(context, id)) || (await loadHistory(context, id)) ? { id } : null;
  }

  @FieldResolver(() => PointType, {
    nullable: true,
    description: 'The latest it declared; null if it declared none, or 0,0.',
  })
  async location(@Root() { id }: ReceiverType, @Ctx() context: Context): Promise<Point | null> {
    return ((await findLiveReceiver(context, id)) ?? (await loadHistory(context, id)))?.location ?? null;
  }

  @FieldResolver(() => DateTime, {
    nullable: true,
    description: 'The time of its first message, or when that was processed, if earlier.',
  })
  async firstSeen(@Root() { id }: ReceiverType, @Ctx() context: Context): Promise<number | null> {
    return (await loadHistory(context, id))?.firstSeenMs ?? (await findLiveReceiver(context, id))?.firstSeenMs ?? null;
  }

  @FieldResolver(() => DateTime, {
    nullable: true,
    description: 'The time of its last message, or when that was processed, if earlier.',
  })
  async lastSeen(@Root() { id }: ReceiverType, @Ctx() context: Context): Promise<number | null> {
    return (await findLiveReceiver(context, id))?.lastSeenMs ?? (await loadHistory(context, id))?.lastSeenMs ?? null;
  }

  @FieldResolver(() => Boolean, {
    description: 'Whether it sent a current line in the last five minutes. A backlog does not count.',
  })
  async online(@Root() { id }: ReceiverType, @Ctx() context: Context): Promise<boolean> {
    return (await findLiveReceiver(context, id)) !== undefined;
  }

  @FieldResolver(() => Float, { description: 'Current lines of every status, over about the last minute.' })
  async messagesPerSecond(@Root() { id }: ReceiverType, @Ctx() context: Context): Promise<number> {
    return (await findLiveReceiver(context, id))?.messagesPerSecond ?? 0;
  }
}

async function findLiveReceiver({ sky }: Context, id: string): Promise<LiveReceiver | undefined> {
  return (await sky.receivers()).get(id);
}
