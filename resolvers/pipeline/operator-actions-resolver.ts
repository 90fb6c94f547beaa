import { Arg, Ctx, Field, ID, Int, ObjectType, Query, Resolver } from 'type-graphql';
import { listActions, type OperatorAction, type OperatorActionKind } from '../../ingest/operator-actions.js';
import { checkFirst, type Connection, connectionType, toConnection } from '../basics/connection.js';
import { DateTime } from '../basics/date-time.js';
import { defineEnum } from '../basics/define-enum.js';
import { opaque } from '../basics/opaque.js';
import type { Context } from '../context.js';
import { oncePerExecution } from './once-per-execution.js';

const MAX_FIRST = 1000;
const CURSOR = opaque('cursor of operator actions', ['string']);

const loadActions = oncePerExecution(({ log }) => listActions(log.control));

const OperatorActionKindEnum = defineEnum<OperatorActionKind>('OperatorActionKind', 'What an action changed.', {
  PIPELINE: 'The transform or a supervisor.',
  IMPORT: 'A recording was imported.',
  TOKEN_ISSUE: 'A token was issued.',
  TOKEN_REVOCATION: 'The tokens of a name or of a receiver were revoked.',
});

@ObjectType('OperatorAction', {
  description: 'A change to the pipeline, the data or the tokens, by API or by command line.',
})
class OperatorActionType implements OperatorAction {
  @Field(() => ID, { description: 'Its identity.' })
  id!: string;

  @Field(() => OperatorActionKindEnum, { description: 'What it changed.' })
  kind!: OperatorActionKind;

  @Field(() => DateTime, { name: 'time', description: 'When it was asked for.' })
  timeMs!: number;

  @Field(() => String, { description: "A token's name, the user and host of a command, or `contrail serve`." })
  actor!: string;

  @Field(() => String, { description: 'What was done. An action that failed is followed by one that says so.' })
  action!: string;
}

const OperatorActionConnection = connectionType('OperatorAction', () => OperatorActionType);

@Resolver()
export class OperatorActionsResolver {
  @Query(() => OperatorActionConnection, { nullable: true, description: 'Who changed what, newest first.' })
  async operatorActions(
    @Arg('first', () => Int, { defaultValue: 100, description: `How many, up to ${MAX_FIRST}.` }) first: number,
    @Arg('after', () => String, { nullable: true, description: "The last page's `endCursor`." }) after: string | null,
    @Ctx() context: Context,
  ): Promise<Connection<OperatorAction>> {
    checkFirst(first, MAX_FIRST);
    const afterId = after == null ? null : CURSOR.decode(after, 'after')[0];
    const actions = (await loadActions(context)).filter(({ id }) => afterId === null || id < afterId);
    return toConnection(actions, { first, after }, ({ id }) => CURSOR.encode(id));
  }
}
