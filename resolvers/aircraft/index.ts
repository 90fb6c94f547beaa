import { AircraftReportResolver } from './aircraft-report-resolver.js';
import { AircraftResolver } from './aircraft-resolver.js';
import { AircraftStateResolver } from './aircraft-state-resolver.js';
import { AirspaceResolver } from './airspace-resolver.js';
import { PositionResolver } from './position-resolver.js';
import { TrackResolver } from './track-resolver.js';

export { AirspaceResolver };

export const aircraftResolvers = [
  AirspaceResolver,
  AircraftResolver,
  AircraftReportResolver,
  AircraftStateResolver,
  PositionResolver,
  TrackResolver,
];
