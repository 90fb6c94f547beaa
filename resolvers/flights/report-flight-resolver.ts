import { Ctx, FieldResolver, Resolver, Root } from 'type-graphql';
import type { Flight } from '../../src/model/flights/flight.js';
import type { AircraftState, Position } from '../../src/model/report.js';
import { AircraftReportType } from '../aircraft/aircraft-report-type.js';
import type { Context } from '../context.js';
import { FlightType } from './flight-type.js';
import { loadFlightAt } from './loaders.js';

@Resolver(() => AircraftReportType)
export class ReportFlightResolver {
  @FieldResolver(() => FlightType, {
    nullable: true,
    description: 'The flight that this is part of. Null for the moment until the store has its first message.',
  })
  flight(@Root() report: AircraftState | Position, @Ctx() context: Context): Promise<Flight | null> {
    const timeMs = 'lastSeenMs' in report ? report.lastSeenMs : report.timeMs;
    return loadFlightAt(context, { address: report.address, timeMs });
  }
}
