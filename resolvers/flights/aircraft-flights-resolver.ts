import { Args, Ctx, FieldResolver, Resolver, Root } from 'type-graphql';
import { compareFlights, type Flight } from '../../src/model/flights/flight.js';
import { checkKept } from '../../src/store/check-kept.js';
import { PRESENCE } from '../../src/store/tables/tables.js';
import { type Aircraft, AircraftType } from '../aircraft/aircraft-type.js';
import type { Connection } from '../basics/connection.js';
import { toPeriod } from '../basics/time-range.js';
import type { Context } from '../context.js';
import { FlightConnection, flightPage } from './flight-connection.js';
import { FlightType } from './flight-type.js';
import { FlightsArgs } from './flights-args.js';
import { loadFlightsOf, loadLatestFlight } from './loaders.js';

@Resolver(() => AircraftType)
export class AircraftFlightsResolver {
  @FieldResolver(() => FlightConnection, {
    nullable: true,
    description: 'Its flights that overlap `during`, newest first.',
  })
  flights(
    @Root() { address }: Aircraft,
    @Args(() => FlightsArgs) args: FlightsArgs,
    @Ctx() context: Context,
  ): Promise<Connection<Flight>> {
    const period = toPeriod(args.during);
    checkKept(context.reader, PRESENCE, period);
    return flightPage(args, async function* (after) {
      const flights = await loadFlightsOf(context, { address, period });
      yield flights.filter((flight) => !after || compareFlights(after, flight) < 0).reverse();
    });
  }

  @FieldResolver(() => FlightType, { nullable: true, description: 'Its newest flight, in progress or long over.' })
  latestFlight(@Root() { address }: Aircraft, @Ctx() context: Context): Promise<Flight | null> {
    return loadLatestFlight(context, address);
  }
}
