import { ApolloServer, type GraphQLRequest } from '@apollo/server';
import * as disabled from '@apollo/server/plugin/disabled';
import { type GraphQLSchema, Kind } from 'graphql';
import type { Logger } from 'pino';

/** One HTTP request's way through Apollo. */
export interface Exchange {
  /** Called with the request once Apollo has read it. */
  accept(request: GraphQLRequest & { query: string }): void;
}

const NOTHING_TO_PARSE = { kind: Kind.DOCUMENT, definitions: [] } as const;

/**
 * Apollo reads GraphQL over HTTP: GET and POST, CSRF prevention, persisted queries and media types. What it reads goes
 * to the gate and not to its own validation and execution, which operations on a WebSocket would never pass through.
 */
export function createApollo(schema: GraphQLSchema, logger: Logger): ApolloServer<Exchange> {
  return new ApolloServer<Exchange>({
    schema,
    logger,
    documentStore: null,
    // Left to itself, Apollo takes each of these from NODE_ENV.
    nodeEnv: 'production',
    includeStacktraceInErrorResponses: false,
    stopOnTerminationSignals: false,
    plugins: [
      // An APOLLO_KEY in the environment would otherwise send the schema and every operation to Apollo's cloud.
      disabled.ApolloServerPluginUsageReportingDisabled(),
      disabled.ApolloServerPluginSchemaReportingDisabled(),
      disabled.ApolloServerPluginInlineTraceDisabled(),
      disabled.ApolloServerPluginLandingPageDisabled(),
      disabled.ApolloServerPluginCacheControlDisabled(),
      {
        async requestDidStart(requestContext) {
          Object.assign(requestContext, { document: NOTHING_TO_PARSE });
          return {
            async responseForOperation({ request, source, contextValue, response }) {
              contextValue.accept({ ...request, query: source });
              return { http: response.http, body: { kind: 'single', singleResult: {} } };
            },
          };
        },
      },
    ],
  });
}
