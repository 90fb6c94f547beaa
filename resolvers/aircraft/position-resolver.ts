import type { GraphQLResolveInfo } from 'graphql';
import { Arg, Args, ArgsType, Ctx, Field, FieldResolver, ID, Info, Int, Query, Resolver, Root } from 'type-graphql';
import { STATIONARY_STEP_MS } from '../../src/model/fusion/copies.js';
import type { Sighting } from '../../src/model/fusion/make-report.js';
import type { Position } from '../../src/model/report.js';
import { pagePositions, type PositionKey } from '../../src/store/positions/page-positions.js';
import { checkFirst, type Connection, connectionType, toConnection } from '../basics/connection.js';
import { opaque } from '../basics/opaque.js';
import { type Order, OrderEnum } from '../basics/order.js';
import { TimeRange, toPeriod } from '../basics/time-range.js';
import type { Context } from '../context.js';
import { AircraftFilterInput, toAircraftFilter } from './aircraft-filter-input.js';
import { detailOf } from './detail-of.js';
import { loadPositions } from './load-positions.js';
import { parsePositionId, positionId, type PositionIdentity } from './position-id.js';
import { PositionType } from './position-type.js';

const MAX_PAGE = 10_000;

const PositionConnection = connectionType('Position', () => PositionType);
const cursor = opaque('position cursor', ['integer', 'string', 'integer']);

@ArgsType()
class PositionsArgs {
  @Field(() => TimeRange, { description: "On the positions' `time`." })
  during!: TimeRange;

  @Field(() => AircraftFilterInput, { nullable: true, description: 'Only the positions that match.' })
  filter?: AircraftFilterInput | null;

  @Field(() => OrderEnum, { defaultValue: 'OLDEST_FIRST', description: 'By time, then by address.' })
  order!: Order;

  @Field(() => Int, { defaultValue: 1000, description: `The size of the page, up to ${MAX_PAGE}.` })
  first!: number;

  @Field(() => String, { nullable: true, description: "The previous page's `endCursor`." })
  after?: string | null;
}

@Resolver(() => PositionType)
export class PositionResolver {
  @FieldResolver(() => ID, {
    description:
      'For `Query.position`. It differs when receivers are excluded, so that a cache keeps the two answers apart.',
  })
  id(@Root() position: Position): string {
    return positionId(position);
  }

  @Query(() => PositionType, {
    nullable: true,
    description: "One position. Late data can change a position's id; the old id then resolves to the new object.",
  })
  async position(
    @Arg('id', () => ID, { description: "A position's `id`." }) id: string,
    @Ctx() context: Context,
    @Info() info: GraphQLResolveInfo,
  ): Promise<Position | null> {
    const identity = parsePositionId(id);
    const [position] = await loadPositions(context, {
      ...identity,
      // Late data moves a position furthest where it is the first of a parked aircraft's step.
      period: { fromMs: identity.timeMs - STATIONARY_STEP_MS, toMs: identity.timeMs + STATIONARY_STEP_MS },
      detail: detailOf(info),
      choose: (sightings) => sightings.sort((a, b) => misfit(a, identity) - misfit(b, identity)).slice(0, 1),
    });
    return position ?? null;
  }

  @Query(() => PositionConnection, { nullable: true, description: 'The positions of all aircraft in a period.' })
  async positions(
    @Args(() => PositionsArgs) args: PositionsArgs,
    @Ctx() { reader }: Context,
    @Info() info: GraphQLResolveInfo,
  ): Promise<Connection<Position>> {
    const found = await pagePositions(reader, {
      period: toPeriod(args.during),
      filter: toAircraftFilter(args.filter),
      detail: detailOf(info),
      newestFirst: args.order === 'NEWEST_FIRST',
      after: args.after == null ? null : parseCursor(args.after),
      limit: checkFirst(args.first, MAX_PAGE) + 1,
    });
    return toConnection(found, args, ({ timeMs, address, tieRank }) => cursor.encode(timeMs, address, tieRank));
  }
}

/** Least for the sighting that an id was made from, then for one that took its line in, then for the nearest in time. */
function misfit(sighting: Sighting, { timeMs, tieRank }: PositionIdentity): number {
  if (sighting.timeMs === timeMs && sighting.tieRank === tieRank) return -2;
  return sighting.receptions.some((reception) => reception.timeMs === timeMs) ? -1 : Math.abs(sighting.timeMs - timeMs);
}

function parseCursor(text: string): PositionKey {
  const [timeMs, address, tieRank] = cursor.decode(text, 'after');
  return { timeMs, address, tieRank };
}
