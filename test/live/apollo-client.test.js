import { ApolloClient, ApolloLink, gql, HttpLink } from '@apollo/client';
import { GraphQLWsLink } from '@apollo/client/link/subscriptions';
import { setTimeout } from 'node:timers/promises';
import { apiAt } from '../support/api.js';
import { startServer } from '../support/contrail.js';
import { until } from '../support/until.js';
import { createDocumentedCache } from './documented-cache.js';
import { line, post } from './lines.js';

const PLACE = gql`
  fragment Place on AircraftReport {
    id
    longitude
  }
`;

let server;
let api;
let socket;
let client;
const updates = [];
const startMs = Date.now() - 10_000;
const iso = (timeMs) => new Date(timeMs).toISOString();
const flyTo = (second) => post(api, [line('4CA2D6', startMs + 1000 * second, { at: [53, -6 + second / 1000] })]);
const cachedLongitude = () => client.readFragment({ id: 'AircraftState:4CA2D6', fragment: PLACE })?.longitude;

// The set-up of docs/subscriptions.md.
beforeAll(async () => {
  server = await startServer();
  api = apiAt(server.url, { token: null });
  socket = api.socket({ retryAttempts: Infinity, shouldRetry: () => true, retryWait: () => setTimeout(100) });
  client = new ApolloClient({
    link: ApolloLink.split(
      ({ operationType }) => operationType === 'subscription',
      new GraphQLWsLink(socket),
      new HttpLink({ uri: `${server.url}/graphql` }),
    ),
    cache: createDocumentedCache(),
  });
  const query = gql`
    subscription Sky {
      airspace(intervalMs: 50) {
        reset
        updated {
          ...Place
        }
      }
    }
    ${PLACE}
  `;
  client.subscribe({ query }).subscribe(({ data, error }) => updates.push(error ?? data.airspace));
});

afterAll(async () => {
  await socket.dispose();
  await server.stop();
});

describe('Apollo Client, with its normalised cache', () => {
  test('keeps the live state when past states and positions of the same aircraft arrive', async () => {
    for (const second of [1, 2, 3]) await flyTo(second);
    await until(() => cachedLongitude() === -5.997);

    const query = gql`
      query Past($at: DateTime!, $during: TimeRange!) {
        airspace(at: $at) {
          states {
            ...Place
          }
        }
        aircraft(address: "4CA2D6") {
          id
          state(at: $at) {
            ...Place
          }
          track(during: $during) {
            positions {
              ...Place
            }
          }
        }
      }
      ${PLACE}
    `;
    const variables = { at: iso(startMs + 1500), during: { from: iso(startMs), to: iso(startMs + 2500) } };
    const { airspace, aircraft } = (await client.query({ query, variables })).data;
    const past = [...airspace.states, aircraft.state, ...aircraft.track.positions];
    expect(past.map((report) => report.longitude)).toEqual([-5.999, -5.999, -5.999, -5.998]);
    expect(cachedLongitude()).toBe(-5.997);
  });

  test.each([
    ['SIGTERM', 4],
    ['SIGKILL', 5],
  ])('recovers from a restart after %s, with the sky refilled from the log', async (signal, second) => {
    await server.stop(signal);
    updates.length = 0;
    server = Object.assign(await startServer(['--port', new URL(server.url).port, '--data', server.data]), {
      data: server.data,
    });
    await until(() => updates.length > 0);
    expect(updates[0]).toMatchObject({ reset: true, updated: [{ id: '4CA2D6' }] });
    await flyTo(second);
    await until(() => cachedLongitude() === -6 + second / 1000);
  });
});
