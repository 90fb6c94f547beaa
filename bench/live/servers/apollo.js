import { ApolloServer } from '@apollo/server';
import fastifyApollo from '@as-integrations/fastify';
import Fastify from 'fastify';
import { buildSchema } from '../../../dist/resolvers/schema.js';

/** Stock Apollo Server in production mode, on Contrail's type-graphql schema, with no access checks or limits. */
export async function serve(services) {
  const apollo = new ApolloServer({ schema: buildSchema(), nodeEnv: 'production' });
  await apollo.start();
  const app = Fastify();
  await app.register(fastifyApollo(apollo), { context: async () => ({ ...services }) });
  return app.listen({ host: '127.0.0.1', port: 0 });
}
