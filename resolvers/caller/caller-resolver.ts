import { Ctx, Field, ObjectType, Query, Resolver } from 'type-graphql';
import type { Caller, Role } from '../../src/model/role.js';
import { defineEnum } from '../basics/define-enum.js';
import type { Context } from '../context.js';

export const RoleEnum = defineEnum<Role>('Role', 'What a caller may do.', {
  VIEWER: 'Aircraft, positions, tracks, flights and traffic, and their subscriptions.',
  AUDITOR: 'Also whatever names or locates a receiver: receivers, coverage, messages, provenance, audits and lineage.',
  OPERATOR: 'Also mutations, and ingest under any receiver id.',
  FEEDER: 'Only ingest, under its own receiver id.',
});

@ObjectType('Caller', { description: 'Whoever sent the request.' })
class CallerType {
  @Field(() => RoleEnum, { nullable: true, description: 'Null without a token, where the server asks for one.' })
  role!: Role | null;
}

@Resolver()
export class CallerResolver {
  @Query(() => CallerType, { description: 'Who the server takes you for. Anyone may ask.' })
  caller(@Ctx() { caller }: Context): Caller {
    return caller;
  }
}
