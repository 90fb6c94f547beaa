import 'reflect-metadata';
import { type GraphQLInputObjectType, type GraphQLSchema } from 'graphql';
import { buildSchemaSync, type NonEmptyArray } from 'type-graphql';
import { aircraftResolvers, AirspaceResolver } from './aircraft/index.js';
import { auditResolvers } from './audit/index.js';
import { callerResolvers } from './caller/index.js';
import { coverageResolvers } from './coverage/index.js';
import { flightResolvers } from './flights/index.js';
import { lineageResolvers } from './lineage/index.js';
import { liveResolvers } from './live/index.js';
import { messageResolvers } from './messages/index.js';
import { pipelineResolvers } from './pipeline/index.js';
import { receiverResolvers } from './receivers/index.js';
import { trafficResolvers } from './traffic/index.js';

export function buildSchema(): GraphQLSchema {
  const resolvers: Function[] = [
    ...aircraftResolvers,
    ...flightResolvers,
    ...trafficResolvers,
    ...receiverResolvers,
    ...coverageResolvers,
    ...messageResolvers,
    ...auditResolvers,
    ...lineageResolvers,
    ...pipelineResolvers,
    ...callerResolvers,
    ...liveResolvers,
  ];
  const schema = buildSchemaSync({
    resolvers: resolvers as NonEmptyArray<Function>,
    validate: false,
    // Its check runs an introspection query on every start; a test validates the schema instead.
    skipCheck: true,
    // type-graphql insists on one, but subscriptions are fed from the log.
    pubSub: { publish() {}, subscribe: () => ({}) as AsyncIterable<unknown> },
  });

  // type-graphql copies arguments into instances of their classes, which costs a live query a twentieth of its time.
  const sky = new AirspaceResolver();
  schema.getQueryType()!.getFields().airspace.resolve = (_, args, context, info) => sky.airspace(args, context, info);

  // type-graphql has no way to say either of these.
  const area = schema.getType('Area') as GraphQLInputObjectType | undefined;
  if (area) area.isOneOf = true;
  for (const [root, description] of [
    [schema.getQueryType(), 'Questions about the present and the past.'],
    [schema.getMutationType(), 'Changes to the pipeline. They need the operator role, and are recorded.'],
    [schema.getSubscriptionType(), 'Live streams, over the graphql-ws protocol.'],
  ] as const) {
    if (root) root.description = description;
  }
  return schema;
}
