import 'reflect-metadata';
import Fastify from 'fastify';
import mercurius from 'mercurius';
import { toAirspaceView } from '../../../dist/resolvers/aircraft/airspace-args.js';
import { DateTime } from '../../../dist/resolvers/basics/date-time.js';
import { airspaceUpdates } from '../../../dist/src/live/streams/airspace-updates.js';
import { pulledStream } from '../../../dist/src/live/streams/pulled-stream.js';
import { afterReading } from '../../../dist/src/server/http/after-reading.js';

const schema = `
  scalar DateTime
  input Box { south: Float!, west: Float!, north: Float!, east: Float! }
  input Area { box: Box }
  input AircraftFilter { area: Area }
  type AircraftState {
    id: ID!, address: ID!, lastSeen: DateTime!, latitude: Float, longitude: Float, callsign: String, squawk: String
    altitudeFt: Int, groundSpeedKt: Float, trackDeg: Float, verticalRateFpm: Int, onGround: Boolean, emergency: Boolean
  }
  type Airspace { totalCount: Int!, states: [AircraftState!]! }
  type Removal { address: ID!, reason: String! }
  type AirspaceUpdate { reset: Boolean!, updated: [AircraftState!]!, removed: [Removal!]! }
  type Query { airspace(filter: AircraftFilter, first: Int! = 5000): Airspace }
  type Subscription { airspace(filter: AircraftFilter, intervalMs: Int! = 1000, first: Int! = 5000): AirspaceUpdate! }`;

/**
 * Mercurius at its best: jit from the first request, a plain schema with default resolvers, and one batched update a
 * second for each subscriber, with no pub-sub in between. It does not apply its jit to subscriptions. Like Contrail, it
 * executes together the requests that arrive together.
 */
export async function serve({ sky }) {
  const resolvers = {
    DateTime,
    AircraftState: { id: (state) => state.address, lastSeen: (state) => state.lastSeenMs },
    Query: {
      airspace: (_, args) => sky.airspace(toAirspaceView(args)),
    },
    Subscription: {
      airspace: {
        subscribe(_, args) {
          const choice = { view: toAirspaceView(args), intervalMs: args.intervalMs, key: JSON.stringify(args) };
          return pulledStream((signal) => airspaceUpdates(sky, choice, signal));
        },
        resolve: (update) => update,
      },
    },
  };
  const app = Fastify().addHook('preHandler', afterReading);
  await app.register(mercurius, { schema, resolvers, jit: 1, subscription: true });
  return app.listen({ host: '127.0.0.1', port: 0 });
}
