// What a team would write for a track: stock Apollo and type-graphql, on Contrail's store and its SQL. It does no fusion.
import 'reflect-metadata';
import { ApolloServer } from '@apollo/server';
import { startStandaloneServer } from '@apollo/server/standalone';
import { Command } from 'commander';
import { GraphQLScalarType } from 'graphql';
import pino from 'pino';
import {
  Arg,
  buildSchemaSync,
  Field,
  FieldResolver,
  Float,
  ID,
  Int,
  ObjectType,
  Query,
  Resolver,
  Root,
} from 'type-graphql';
import { TimeRange, toPeriod } from '../../dist/resolvers/basics/time-range.js';
import { backendSettings, openBackend } from '../../dist/src/cli/backend.js';
import { addSettings } from '../../dist/src/cli/setting.js';
import { HOLDS_POSITION } from '../../dist/src/store/positions/conditions.js';
import { positionColumns } from '../../dist/src/store/positions/detail.js';
import { selectReadings } from '../../dist/src/store/positions/select-readings.js';

const settings = addSettings(new Command(), backendSettings).parse().opts();
const backend = await openBackend(settings, pino({ level: 'silent' }));

const Instant = new GraphQLScalarType({ name: 'Instant', serialize: (timeMs) => new Date(timeMs).toISOString() });

/** Plain JavaScript has no decorator syntax, so they are called as the compiler would. */
function objectType(name, fields) {
  const type = class {};
  for (const [field, typeOf] of Object.entries(fields)) Field(typeOf, { nullable: true })(type.prototype, field);
  ObjectType(name)(type);
  return type;
}

const Position = objectType('Position', {
  time: () => Instant,
  latitude: () => Float,
  longitude: () => Float,
  altitudeFt: () => Int,
});
const Track = objectType('Track', { positions: () => [Position] });
const Aircraft = objectType('Aircraft', { address: () => ID });

class AircraftResolver {
  aircraft(address) {
    return { address };
  }

  async track({ address }, during) {
    const period = toPeriod(during);
    const found = await selectReadings(backend.store.reader(), {
      columns: positionColumns({ fields: ['ALTITUDE'], withKeys: false }),
      addresses: [address],
      period,
      where: HOLDS_POSITION,
    });
    const rows = found.get(address).sort((a, b) => a.timeMs - b.timeMs);
    return {
      positions: rows.map(({ timeMs, latitude, longitude, altitudeFt }) => ({
        time: timeMs,
        latitude,
        longitude,
        altitudeFt,
      })),
    };
  }
}
const { prototype } = AircraftResolver;
Arg('address', () => ID)(prototype, 'aircraft', 0);
Query(() => Aircraft)(prototype, 'aircraft');
Root()(prototype, 'track', 0);
Arg('during', () => TimeRange)(prototype, 'track', 1);
FieldResolver(() => Track)(prototype, 'track');
Resolver(() => Aircraft)(AircraftResolver);

const schema = buildSchemaSync({ resolvers: [AircraftResolver], validate: false });
const apollo = new ApolloServer({ schema, nodeEnv: 'production', stopOnTerminationSignals: false });
const { url } = await startStandaloneServer(apollo, { listen: { host: '127.0.0.1', port: 0 } });
process.once('disconnect', () => apollo.stop().then(backend.close));
process.send(url);
