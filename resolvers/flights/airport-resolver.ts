import { Arg, Args, Ctx, FieldResolver, ID, Query, Resolver, Root } from 'type-graphql';
import { airportByCode } from '../../src/model/airports/airport-directory.js';
import type { Airport } from '../../src/model/airports/airport.js';
import type { Flight } from '../../src/model/flights/flight.js';
import type { Point } from '../../src/model/geometry.js';
import { arrivalsSearch, departuresSearch } from '../../src/store/flights/airport-search.js';
import { badArgument } from '../basics/bad-argument.js';
import type { Connection } from '../basics/connection.js';
import { PointType } from '../basics/point-type.js';
import { toPeriod } from '../basics/time-range.js';
import type { Context } from '../context.js';
import { AirportType } from './airport-type.js';
import { FlightConnection, searchPage } from './flight-connection.js';
import { FlightsArgs } from './flights-args.js';

const CODE = /^[a-z0-9]{3,4}$/i;

@Resolver(() => AirportType)
export class AirportResolver {
  @Query(() => AirportType, { nullable: true, description: 'Null for a code that no large or medium airport has.' })
  airport(
    @Arg('code', () => String, { description: 'Its ICAO or IATA code, in either case.' }) code: string,
  ): Airport | null {
    if (!CODE.test(code))
      throw badArgument('code', 'must be an ICAO code, such as "EIDW", or an IATA code, such as "DUB"');
    return airportByCode(code);
  }

  @FieldResolver(() => ID, { description: 'Its ICAO code.' })
  id(@Root() airport: Airport): string {
    return airport.icao;
  }

  @FieldResolver(() => PointType, { description: 'Its reference point.' })
  location(@Root() airport: Airport): Point {
    return airport;
  }

  @FieldResolver(() => FlightConnection, {
    nullable: true,
    description:
      'Flights that landed here, or were last seen on the approach, in `during`. Ordered as `Query.flights`.',
  })
  arrivals(
    @Root() airport: Airport,
    @Args(() => FlightsArgs) args: FlightsArgs,
    @Ctx() { reader }: Context,
  ): Promise<Connection<Flight>> {
    return searchPage(reader, arrivalsSearch(airport, toPeriod(args.during)), args);
  }

  @FieldResolver(() => FlightConnection, {
    nullable: true,
    description:
      'Flights that took off here, or were first seen climbing out, in `during`. Ordered as `Query.flights`.',
  })
  departures(
    @Root() airport: Airport,
    @Args(() => FlightsArgs) args: FlightsArgs,
    @Ctx() { reader }: Context,
  ): Promise<Connection<Flight>> {
    return searchPage(reader, departuresSearch(airport, toPeriod(args.during)), args);
  }
}
