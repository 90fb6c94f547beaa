import { Args, ArgsType, Field, FieldResolver, ObjectType, Resolver, Root, Subscription } from 'type-graphql';
import { type MessageBatch, messageBatches } from '../../src/live/streams/message-batches.js';
import { type PulledStream, pulledStream } from '../../src/live/streams/pulled-stream.js';
import type { TailCursor } from '../../src/log/log.js';
import type { Message } from '../../src/model/message.js';
import { badArgument } from '../basics/bad-argument.js';
import { opaque } from '../basics/opaque.js';
import { MessageFilterInput, toMessageFilter } from '../messages/message-filter-input.js';
import { MessageType } from '../messages/message-type.js';
import type { Subscribing } from './subscribing.js';

const STREAM_CURSOR = opaque('stream cursor', ['string', 'string']);
const OFFSETS = /^\d{1,15}(,\d{1,15})*$/;

@ObjectType('MessageBatch', { description: 'The next messages of the enriched log.' })
class MessageBatchType {
  @Field(() => [MessageType], { description: 'In log order within each partition. Can be empty.' })
  messages!: readonly Message[];
}

@ArgsType()
class MessagesSubscriptionArgs {
  @Field(() => MessageFilterInput, { nullable: true, description: 'Only the messages that match.' })
  filter?: MessageFilterInput | null;

  @Field(() => String, { nullable: true, description: "A batch's `cursor`. Without it, the stream starts now." })
  after?: string | null;
}

function subscribe({ args, context }: Subscribing<MessagesSubscriptionArgs>): PulledStream<MessageBatch> {
  const choice = { filter: toMessageFilter(args.filter), after: args.after == null ? null : toTailCursor(args.after) };
  return pulledStream((signal) => messageBatches(context.log, context.clock, choice, signal));
}

function toTailCursor(text: string): TailCursor {
  const [epoch, offsets] = STREAM_CURSOR.decode(text, 'after');
  if (!OFFSETS.test(offsets)) throw badArgument('after', 'is not a stream cursor that this API gave out');
  return { epoch, offsets: offsets.split(',').map(Number) };
}

@Resolver(() => MessageBatchType)
export class MessagesSubscription {
  @Subscription(() => MessageBatchType, {
    description:
      'The enriched topic itself. `after` resumes on any server with no gap or repeat, or fails with CURSOR_EXPIRED.',
    subscribe,
  })
  messages(@Root() batch: MessageBatch, @Args(() => MessagesSubscriptionArgs) _args: unknown): MessageBatch {
    return batch;
  }

  @FieldResolver(() => String, { description: 'Pass it as `after` to resume behind this batch.' })
  cursor(@Root() { cursor }: MessageBatch): string {
    return STREAM_CURSOR.encode(cursor.epoch, cursor.offsets.join(','));
  }
}
