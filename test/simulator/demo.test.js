import { apiAt } from '../support/api.js';
import { startServer } from '../support/contrail.js';
import { until } from '../support/until.js';

let server;
let api;
let during;

beforeAll(async () => {
  during = { from: new Date(Date.now() - 3_600_000).toISOString(), to: new Date(Date.now() + 600_000).toISOString() };
  server = await startServer(['--demo']);
  api = apiAt(server.url);
});
afterAll(() => server.stop());

test('the demo has a lively sky that moves', async () => {
  const sky = async () => (await api.query('{ airspace { states { address latitude } } }')).airspace.states;
  const before = await sky();
  expect(before.length).toBeGreaterThanOrEqual(60);
  expect(before.length).toBeLessThanOrEqual(100);
  const hasMoved = (now) => before.some((then) => then.address === now.address && then.latitude !== now.latitude);
  await until(async () => (await sky()).filter(hasMoved).length > before.length / 2, 'most aircraft to move');
});

test('it starts with an hour of flights, some in the air and some landed', async () => {
  const { dataRange, flights } = await api.query(
    `query ($during: TimeRange!) {
      dataRange { from to } flights(during: $during, first: 1000) { nodes { inProgress landedAt } }
    }`,
    { during },
  );
  expect(Date.parse(dataRange.to) - Date.parse(dataRange.from)).toBeGreaterThan(3_590_000);
  expect(flights.nodes.filter((flight) => flight.inProgress).length).toBeGreaterThan(40);
  expect(flights.nodes.filter((flight) => flight.landedAt).length).toBeGreaterThan(10);
});

test('its receivers say that they are simulated, and diagnoses find the one with a fault', async () => {
  const { receivers } = await api.query(
    'query ($during: TimeRange!) { receivers { nodes { id diagnoses(during: $during) { code } } } }',
    { during },
  );
  expect(receivers.nodes.map(({ id }) => id)).toEqual(Array(5).fill(expect.stringMatching(/^simulated-/)));
  expect(receivers.nodes.filter(({ diagnoses }) => diagnoses.length > 0)).toEqual([
    { id: 'simulated-fast-clock', diagnoses: [{ code: 'CLOCK_OFF' }] },
  ]);
});
