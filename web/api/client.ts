import { ApolloClient, ApolloLink, HttpLink, InMemoryCache, makeVar } from '@apollo/client';
import { GraphQLWsLink } from '@apollo/client/link/subscriptions';
import { credentials } from './credentials';
import { openSocket } from './open-socket';

const NORMAL_CLOSURE = 1000;

export const isDisconnected = makeVar(false);

const socket = openSocket();

export const client = new ApolloClient({
  link: ApolloLink.split(
    ({ operationType }) => operationType === 'subscription',
    new GraphQLWsLink(socket),
    new HttpLink({ uri: '/graphql', headers: credentials }),
  ),
  cache: new InMemoryCache({ possibleTypes: { AircraftReport: ['AircraftState', 'Position'] } }),
});

socket.on('closed', (event) => isDisconnected((event as CloseEvent).code !== NORMAL_CLOSURE));
socket.on('error', () => isDisconnected(true));
socket.on('connected', () => {
  // Subscriptions start again by themselves; queries that failed meanwhile do not.
  if (isDisconnected()) client.refetchQueries({ include: 'active' }).catch(() => {});
  isDisconnected(false);
});
