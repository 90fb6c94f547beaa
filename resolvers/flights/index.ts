import { AircraftFlightsResolver } from './aircraft-flights-resolver.js';
import { AirportResolver } from './airport-resolver.js';
import { FlightQueryResolver } from './flight-query-resolver.js';
import { FlightResolver } from './flight-resolver.js';
import { ReportFlightResolver } from './report-flight-resolver.js';

export const flightResolvers = [
  FlightQueryResolver,
  FlightResolver,
  AircraftFlightsResolver,
  ReportFlightResolver,
  AirportResolver,
];
