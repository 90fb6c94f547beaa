import type { GraphQLResolveInfo } from 'graphql';
import { Ctx, FieldResolver, Info, Resolver, Root } from 'type-graphql';
import type { Message } from '../../src/model/message.js';
import type { Position } from '../../src/model/report.js';
import { detailOf } from '../aircraft/detail-of.js';
import { loadPositionOf } from '../aircraft/load-position-of.js';
import { PositionType } from '../aircraft/position-type.js';
import type { Context } from '../context.js';
import { MessageType } from './message-type.js';

@Resolver(() => MessageType)
export class MessagePositionResolver {
  @FieldResolver(() => PositionType, {
    nullable: true,
    description: 'The stored position that this message became part of; null if it holds none or was outvoted.',
  })
  async position(
    @Root() message: Message,
    @Ctx() context: Context,
    @Info() info: GraphQLResolveInfo,
  ): Promise<Position | null> {
    return loadPositionOf(context, { message, detail: detailOf(info) });
  }
}
