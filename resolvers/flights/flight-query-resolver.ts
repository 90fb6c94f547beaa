import { Arg, Args, Ctx, ID, Query, Resolver } from 'type-graphql';
import type { Flight } from '../../src/model/flights/flight.js';
import { isWithin } from '../../src/model/period.js';
import { checkKept } from '../../src/store/check-kept.js';
import { filterSearch } from '../../src/store/flights/filter-search.js';
import { PRESENCE } from '../../src/store/tables/tables.js';
import { toAircraftFilter } from '../aircraft/aircraft-filter-input.js';
import type { Connection } from '../basics/connection.js';
import { toPeriod } from '../basics/time-range.js';
import type { Context } from '../context.js';
import { FlightConnection, searchPage } from './flight-connection.js';
import { FlightFilterInput } from './flight-filter-input.js';
import { FLIGHT_ID } from './flight-id.js';
import { FlightType } from './flight-type.js';
import { FlightsArgs } from './flights-args.js';
import { loadFlightAt } from './loaders.js';

@Resolver()
export class FlightQueryResolver {
  @Query(() => FlightType, {
    nullable: true,
    description: "Late data can change a flight's id. The old id then gives the flight that it became part of.",
  })
  async flight(
    @Arg('id', () => ID, { description: "A flight's `id`." }) id: string,
    @Ctx() context: Context,
  ): Promise<Flight | null> {
    const [address, timeMs] = FLIGHT_ID.decode(id, 'id');
    const flight = await loadFlightAt(context, { address, timeMs });
    if (flight && isWithin(timeMs, flight)) return flight;
    checkKept(context.reader, PRESENCE, { fromMs: timeMs, toMs: timeMs + 1 }, 'This "id" is of an older flight.');
    return null;
  }

  @Query(() => FlightConnection, {
    nullable: true,
    description: 'Flights that overlap `during`, the one first seen last coming first.',
  })
  flights(
    @Args(() => FlightsArgs) args: FlightsArgs,
    @Arg('filter', () => FlightFilterInput, { nullable: true, description: 'Only the flights that match.' })
    filter: FlightFilterInput | null | undefined,
    @Ctx() { reader }: Context,
  ): Promise<Connection<Flight>> {
    return searchPage(reader, filterSearch(reader, toPeriod(args.during), toAircraftFilter(filter)), args);
  }
}
