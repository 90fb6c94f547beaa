import { holdsReceivers } from '../../../resolvers/aircraft/position-id.js';
import type { Role } from '../../model/role.js';

const REPORT = `id address latitude longitude source callsign squawk altitudeFt geometricAltitudeFt groundSpeedKt trackDeg
  verticalRateFpm onGround emergency receiverCount distanceKm(from) bearingDeg(from) aircraft flight`;
const CONNECTION = 'edges nodes pageInfo';
const EDGE = 'cursor node';

/** What needs no role at all, besides introspection: a client must be able to find out that it has none. */
const FOR_ANYONE = coordinates({ Query: 'caller', Caller: 'role' });

/**
 * The fields, arguments, input fields and input enum values that neither name nor locate a receiver. Receivers stand in
 * people's homes, so whatever is added to the schema stays closed to viewers until it is listed here.
 */
const FOR_VIEWERS = coordinates({
  Query: `airspace(filter,at,nearestTo,first) aircraft(address) position(id) positions(during,filter,order,first,after)
    flight(id) flights(during,filter,first,after) airport(code) traffic(during,interval,by) dataRange`,
  Subscription: 'airspace(filter,nearestTo,intervalMs,first) track(address,since) events(kinds,filter)',

  Aircraft: 'id address state(at) track(during,maxPoints) flights(during,first,after) latestFlight',
  AircraftReport: REPORT,
  AircraftState: `${REPORT} lastSeen positionTime`,
  Airport: 'id icao iata name location elevationFt arrivals(during,first,after) departures(during,first,after)',
  Airspace: 'time states totalCount truncated',
  AirspaceUpdate: 'time reset updated removed totalCount',
  Event: 'kind time state airport',
  Flight: `id aircraft callsign firstSeen lastSeen inProgress takeoffAt landedAt maxAltitudeFt origin destination
    lastPosition track(maxPoints)`,
  FlightConnection: CONNECTION,
  FlightEdge: EDGE,
  PageInfo: 'hasNextPage hasPreviousPage startCursor endCursor',
  Period: 'from to',
  Point: 'latitude longitude',
  Position: `${REPORT} time`,
  PositionConnection: CONNECTION,
  PositionEdge: EDGE,
  Removal: 'address reason',
  Track: 'positions positionCount distanceKm gaps geoJson',
  TrackUpdate: 'positions',
  TrafficBucket: 'time messageCount aircraftCount positionCount',

  AircraftFilter: 'area addresses callsignPrefix squawks minAltitudeFt maxAltitudeFt onGround emergency',
  Area: 'box circle polygon',
  Box: 'south west north east',
  Circle: 'center radiusKm',
  FlightFilter: 'area addresses callsignPrefix',
  PointInput: 'latitude longitude',
  TimeRange: 'from to',

  EventKind: 'APPEARED LOST TAKEOFF LANDING EMERGENCY ENTERED_AREA LEFT_AREA',
  Interval: 'MINUTE TEN_MINUTES HOUR DAY',
  Order: 'OLDEST_FIRST NEWEST_FIRST',
});

/** The least role that may use a schema coordinate, such as `Query.traffic(by:)`. Null where none is needed. */
export function roleFor(coordinate: string, value?: unknown): Role | null {
  // Anyone can write an id, and one that excludes a receiver would tell whether that receiver heard the aircraft.
  if (coordinate === 'Query.position(id:)' && holdsReceivers(String(value))) return 'AUDITOR';
  if (FOR_VIEWERS.has(coordinate)) return 'VIEWER';
  if (FOR_ANYONE.has(coordinate) || /(^|\.)__/.test(coordinate)) return null;
  return coordinate.startsWith('Mutation.') ? 'OPERATOR' : 'AUDITOR';
}

function coordinates(membersByType: Record<string, string>): Set<string> {
  return new Set(
    Object.entries(membersByType).flatMap(([type, members]) =>
      members.split(/\s+/).flatMap((member) => {
        const [name, ...parameters] = member.match(/\w+/g)!;
        return [`${type}.${name}`, ...parameters.map((parameter) => `${type}.${name}(${parameter}:)`)];
      }),
    ),
  );
}
