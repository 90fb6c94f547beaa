import { Arg, Args, ArgsType, Ctx, Field, ID, Int, Mutation, ObjectType, Query, Resolver } from 'type-graphql';
import {
  listTokens,
  registerToken,
  revokeTokens,
  type TokenSelector,
  type TokenStatus,
} from '../../ingest/token-registry.js';
import { compareText } from '../../src/model/message.js';
import type { Role } from '../../src/model/role.js';
import { badArgument } from '../basics/bad-argument.js';
import { checkFirst, type Connection, connectionType, toConnection } from '../basics/connection.js';
import { DateTime } from '../basics/date-time.js';
import { defineEnum } from '../basics/define-enum.js';
import { opaque } from '../basics/opaque.js';
import { RoleEnum } from '../caller/caller-resolver.js';
import type { Context, MainContext } from '../context.js';
import { oncePerExecution } from './once-per-execution.js';

const MAX_FIRST = 1000;
const CURSOR = opaque('cursor of tokens', ['string']);
const CLAIMS = { NAME: 'name', RECEIVER: 'receiverId' } as const satisfies Record<string, TokenSelector['claim']>;

const TokenClaimEnum = defineEnum<keyof typeof CLAIMS>('TokenClaim', 'The claim by which tokens are selected.', {
  NAME: 'The `sub` claim. For a token without a name, it is the receiver id, or else the role in lower case.',
  RECEIVER: "A feeder's `receiver` claim.",
});

@ObjectType('Token', { description: 'The record of an issued token. The token itself is stored nowhere.' })
class TokenType implements TokenStatus {
  @Field(() => ID, { description: 'Its `jti` claim.' })
  id!: string;

  @Field(() => RoleEnum, { description: 'The role that it grants.' })
  role!: Role;

  @Field(() => String, { description: 'Its `sub` claim.' })
  name!: string;

  @Field(() => ID, { nullable: true, description: "A feeder's receiver; null for any other role." })
  receiverId!: string | null;

  @Field(() => DateTime, { name: 'issuedAt', description: 'Its `iat` claim.' })
  issuedAtMs!: number;

  @Field(() => DateTime, { name: 'expiresAt', nullable: true, description: 'Null if it does not expire.' })
  expiresAtMs!: number | null;

  @Field(() => DateTime, { name: 'revokedAt', nullable: true, description: 'Null unless it has been revoked.' })
  revokedAtMs!: number | null;
}

const TokenConnection = connectionType('Token', () => TokenType);

@ObjectType('TokenRevocation', { description: 'The result of `revokeTokens`.' })
class TokenRevocationType {
  @Field(() => DateTime, { name: 'time', description: 'The selected tokens issued up to this instant are revoked.' })
  timeMs!: number;

  @Field(() => Int, {
    description: 'How many recorded tokens were valid until now. Those with no record are revoked too.',
  })
  recordedTokenCount!: number;
}

@ArgsType()
class RecordTokenArgs {
  @Field(() => RoleEnum, { description: 'The role that it grants.' })
  role!: Role;

  @Field(() => String, { description: 'Its `sub` claim.' })
  name!: string;

  @Field(() => ID, { nullable: true, description: 'Required for a feeder, and not allowed for any other role.' })
  receiverId?: string | null;

  @Field(() => DateTime, { nullable: true, description: 'Null if it does not expire.' })
  expiresAt?: number | null;
}

const getSortKey = ({ issuedAtMs, id }: TokenStatus): string => `${new Date(issuedAtMs).toISOString()} ${id}`;

const loadTokens = oncePerExecution(async ({ log }) =>
  (await listTokens(log.control))
    .map((token) => ({ ...token, sortKey: getSortKey(token) }))
    .sort((a, b) => compareText(b.sortKey, a.sortKey)),
);

@Resolver()
export class TokenResolver {
  @Query(() => TokenConnection, { nullable: true, description: 'The recorded tokens, newest first.' })
  async tokens(
    @Arg('first', () => Int, { defaultValue: 100, description: `How many, up to ${MAX_FIRST}.` }) first: number,
    @Arg('after', () => String, { nullable: true, description: "The last page's `endCursor`." }) after: string | null,
    @Ctx() context: Context,
  ): Promise<Connection<TokenStatus>> {
    checkFirst(first, MAX_FIRST);
    const afterKey = after == null ? null : CURSOR.decode(after, 'after')[0];
    const tokens = (await loadTokens(context)).filter(({ sortKey }) => afterKey === null || sortKey < afterKey);
    return toConnection(tokens, { first, after }, ({ sortKey }) => CURSOR.encode(sortKey));
  }

  @Mutation(() => TokenType, {
    description:
      'Records a token that `contrail token` is about to sign, and assigns its `id` and `issuedAt`. It grants nothing.',
  })
  async recordToken(
    @Args(() => RecordTokenArgs) { role, name, receiverId = null, expiresAt = null }: RecordTokenArgs,
    @Ctx() { log, caller, clock }: MainContext,
  ): Promise<TokenStatus> {
    if (role === 'FEEDER' ? !receiverId : receiverId !== null) {
      throw badArgument('receiverId', 'is required with the role FEEDER, and not allowed with any other');
    }
    const request = { role, name, receiverId, expiresAtMs: expiresAt };
    return { ...(await registerToken(log.control, request, caller.name, clock())), revokedAtMs: null };
  }

  @Mutation(() => TokenRevocationType, {
    description:
      "Revokes every token issued so far with this name or receiver, an identity provider's included. Each process " +
      'rejects them and closes their sockets within 5 s. The operator token is not affected.',
  })
  revokeTokens(
    @Arg('by', () => TokenClaimEnum, { description: 'The claim to compare.' }) by: keyof typeof CLAIMS,
    @Arg('value', () => String, { description: 'The name or the receiver id, case-sensitive.' }) value: string,
    @Ctx() { log, caller, clock }: MainContext,
  ): Promise<TokenRevocationType> {
    return revokeTokens(log.control, { claim: CLAIMS[by], value }, caller.name, clock());
  }
}
