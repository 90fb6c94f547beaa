import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { parse } from 'graphql';
import { apiAt } from '../support/api.js';
import { startServer } from '../support/contrail.js';

const read = (path) => readFileSync(path, 'utf8');
const filesIn = (folder, ending) =>
  readdirSync(folder).flatMap((name) => (name.endsWith(ending) ? `${folder}/${name}` : []));
const pages = ['README.md', ...filesIn('docs', '.md')];
const examples = [
  ...pages.flatMap((page) => [...read(page).matchAll(/```graphql\n(.*?)```/gs)].map(([, query]) => ({ page, query }))),
  ...filesIn('web/graphiql/examples', '.graphql').map((page) => ({ page, query: read(page) })),
].map(({ page, query }) => {
  const { name, operation } = parse(query).definitions.find(({ kind }) => kind === 'OperationDefinition');
  return { page, name: name.value, operation, query };
});

let server;
let api;
let variables;

beforeAll(async () => {
  server = await startServer(['--demo']);
  api = apiAt(server.url);
  const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();
  const during = { from: minutesAgo(30), to: minutesAgo(0) };
  const { airspace } = await api.query(`{ airspace(filter: { onGround: false, minAltitudeFt: 10000 }) { states {
    address receiverCount flight { id lastPosition { id provenance { receptions { id receiver { id } } } } }
  } } }`);
  const [{ address, flight }] = airspace.states
    .filter((state) => state.flight?.lastPosition)
    .sort((a, b) => b.receiverCount - a.receiverCount);
  const [message] = flight.lastPosition.provenance.receptions;
  const ids = {
    flight: flight.id,
    position: flight.lastPosition.id,
    message: message.id,
    receiver: message.receiver.id,
  };
  variables = { during, at: minutesAgo(5), address, ...ids };
});
afterAll(() => server?.stop());

test.each(examples.filter(({ operation }) => operation !== 'subscription'))('$page: $name runs', async (example) => {
  const { data, errors } = await api.request(example.query, variables);
  expect(errors).toBeUndefined();
  expect(Object.values(data)).not.toContain(null);
});

test.each(examples.filter(({ operation }) => operation === 'subscription'))(
  '$page: $name is accepted',
  async ({ query }) => {
    const socket = api.socket();
    const results = [];
    socket.subscribe(
      { query, variables },
      { next: (result) => results.push(result), error: (errors) => results.push({ errors }), complete() {} },
    );
    // An event may be long in coming, but a refusal comes before the answer to a later query on the same socket.
    await socket.iterate({ query: '{ dataRange { to } }' }).next();
    expect(results.filter(({ errors }) => errors)).toEqual([]);
    await socket.dispose();
  },
);

test.each(pages)('the links of %s lead somewhere', (page) => {
  const targets = [...read(page).matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
  const folder = page.startsWith('docs/') ? 'docs' : '.';
  expect(targets.filter((target) => !existsSync(`${folder}/${target}`))).toEqual([]);
});
