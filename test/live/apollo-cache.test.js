import { ApolloClient, gql, HttpLink } from '@apollo/client';
import { getNamedType, isLeafType, isObjectType, isRequiredArgument } from 'graphql';
import { buildSchema } from '../../resolvers/schema.js';
import { MINUTE_MS } from '../../src/model/period.js';
import { apiAt } from '../support/api.js';
import { OPERATOR_TOKEN, startServer } from '../support/contrail.js';
import { line, range } from '../support/sbs-lines.js';
import { createDocumentedCache } from './documented-cache.js';

const schema = buildSchema();
const START_MS = Date.UTC(2024, 4, 1, 10);
const { from, to } = range(START_MS, START_MS + 60 * MINUTE_MS);
/** Literals by argument name or by schema coordinate. An optional argument is passed only if it is listed by coordinate. */
const literals = {
  during: `{ from: "${from}", to: "${to}" }`,
  address: '"4CA2D6"',
  code: '"EIDW"',
  interval: 'HOUR',
  receiverIds: '["changeme"]',
  partition: 0,
  firstOffset: 0,
  lastOffset: 5,
  'Query.airspace.at': `"${new Date(START_MS + MINUTE_MS).toISOString()}"`,
  'Aircraft.state.at': `"${new Date(START_MS + MINUTE_MS).toISOString()}"`,
  'Query.receiver.id': '"changeme"',
};
/** A balanced ledger has none of these. `Ledger.offsets` covers their type. */
const EMPTY_LISTS = ['Ledger.missing', 'Ledger.doubled'];

const getFields = (type) => Object.values(type.getFields()).map((field) => ({ ...field, parent: type }));
const hasId = (type) => 'id' in type.getFields();
const returnsValueObject = (field) => isObjectType(getNamedType(field.type)) && !hasId(getNamedType(field.type));

/** The shortest path of fields from `Query` to each object type. */
const pathsByType = new Map([[schema.getQueryType(), []]]);
for (const [type, path] of pathsByType) {
  for (const field of getFields(type)) {
    const next = getNamedType(field.type);
    if (isObjectType(next) && !pathsByType.has(next)) pathsByType.set(next, [...path, field]);
  }
}
const cases = [...pathsByType].flatMap(([type, path]) =>
  getFields(type)
    .filter(returnsValueObject)
    .map((field) => [`${type}.${field.name}`, [...path, field]]),
);

/** `field`, with `selection` and its id. */
function printField({ parent, name, args, type }, selection = '__typename') {
  const printedArguments = args.flatMap((argument) => {
    const literal = literals[`${parent}.${name}.${argument.name}`];
    if (literal === undefined && !isRequiredArgument(argument)) return [];
    return `${argument.name}: ${literal ?? literals[argument.name] ?? null}`;
  });
  const call = printedArguments.length > 0 ? `${name}(${printedArguments})` : name;
  if (isLeafType(getNamedType(type))) return call;
  return `${call} { ${hasId(getNamedType(type)) ? 'id' : ''} ${selection} }`;
}

/** One query for each field of the type that `path` leads to. */
const buildQueries = (path) =>
  getFields(getNamedType(path.at(-1).type)).map((leaf) =>
    gql(`{ ${path.reduceRight((selection, field) => printField(field, selection), printField(leaf))} }`),
  );

let server;
let warn;

beforeAll(async () => {
  server = await startServer();
  const api = apiAt(server.url);
  // A gap, a rejected line, a placeholder id, a second receiver and a token, so that lists are not empty.
  const lines = [0, 30, 60, 90, 200, 205, 210].flatMap((second) =>
    [0, 1].map((step) =>
      line('4CA2D6', START_MS + 1000 * (second + step), {
        altitudeFt: 9000,
        latitude: 53 + second / 1000 + step / 1000,
        longitude: -6,
      }),
    ),
  );
  lines.push(line('4CA2D6', START_MS + 212_000, { squawk: '9999' }).replace('4CA2D6', 'NOTHEX'));
  await api.load(
    { receiver: 'changeme', location: '53.4,-6.3', lines },
    { receiver: 'south', lines: lines.slice(0, 4) },
  );
  await api.query('mutation { recordToken(role: VIEWER, name: "widget") { id } }');
  const page = `(during: ${literals.during}, first: 1) { nodes { id } }`;
  const found = await api.query(`{ flight: flights${page} position: positions${page} message: messages${page} }`);
  for (const [name, { nodes }] of Object.entries(found)) literals[`Query.${name}.id`] = `"${nodes[0].id}"`;
});
afterAll(() => server?.stop());
beforeEach(() => (warn = jest.spyOn(console, 'warn').mockImplementation(() => {})));
afterEach(() => warn.mockRestore());

function createClient() {
  const countingFetch = jest.fn(fetch);
  const headers = { authorization: `Bearer ${OPERATOR_TOKEN}` };
  const link = new HttpLink({ uri: `${server.url}/graphql`, headers, fetch: countingFetch });
  return { client: new ApolloClient({ link, cache: createDocumentedCache() }), requests: countingFetch.mock.calls };
}

test.each(cases)('alternating selections of %s cost one request each, and no warning', async (coordinate, path) => {
  const { client, requests } = createClient();
  const queries = buildQueries(path);
  const results = [];
  for (const query of [...queries, ...queries]) results.push((await client.query({ query })).data);

  const objects = path.reduce((values, { name }) => values.flatMap((value) => value[name] ?? []), [results[0]]);
  expect(objects.length > 0).toBe(!EMPTY_LISTS.includes(coordinate));
  expect(results.slice(queries.length)).toEqual(results.slice(0, queries.length));
  expect(requests).toHaveLength(queries.length);
  expect(warn).not.toHaveBeenCalled();
});

test('a fragment reads the track that a query with that fragment has cached', async () => {
  const { client } = createClient();
  const fragment = gql('fragment Length on Flight { id track(maxPoints: 5) { positionCount } }');
  const query = gql`
    query ($id: ID!) {
      flight(id: $id) {
        ...Length
        track(maxPoints: 5) {
          distanceKm
        }
      }
    }
    ${fragment}
  `;
  const { flight } = (await client.query({ query, variables: { id: JSON.parse(literals['Query.flight.id']) } })).data;
  expect(client.readFragment({ id: client.cache.identify(flight), fragment }).track.positionCount).toBe(14);
});

test.each(['subscription', 'mutation'])('alternating selections of a %s give no warning', (operation) => {
  const cache = createDocumentedCache();
  const dataId = `ROOT_${operation.toUpperCase()}`;
  for (const field of getFields(schema.getRootType(operation)).filter(returnsValueObject)) {
    const type = getNamedType(field.type);
    const queries = getFields(type).map((leaf) => [
      leaf.name,
      gql(`${operation} { ${printField(field, printField(leaf))} }`),
    ]);
    for (const [name, query] of queries) {
      const value = { __typename: type.name, [name]: null };
      cache.write({ dataId, query, result: { [field.name]: String(field.type).startsWith('[') ? [value] : value } });
    }
    const storedKeys = Object.keys(cache.extract()[dataId]).filter((key) => key.startsWith(field.name));
    expect(storedKeys).toHaveLength(queries.length);
  }
  expect(warn).not.toHaveBeenCalled();
});
