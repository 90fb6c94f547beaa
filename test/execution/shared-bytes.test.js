import * as fc from 'fast-check';
import { getNamedType, isAbstractType, parse, subscribe } from 'graphql';
import { executeOperation } from '../../src/server/execution/execute-operation.js';
import { subscribeOperation } from '../../src/server/execution/subscribe-operation.js';
import { addressOf, entriesOf, line } from '../live/lines.js';
import { useServers } from '../server/test-server.js';
import { until } from '../support/until.js';
import { ours, reference, textOf, toOperation } from './both-ways.js';
import { randomOperation } from './random-operation.js';

const { schema, services } = useServers();
const STATE = schema.getType('AircraftState');
const AIRCRAFT_COUNT = 4;
const startMs = Date.now();

const REPORT = [
  ...Object.values(schema.getType('AircraftReport').getFields())
    .filter((field) => field.args.length === 0)
    .map((field) => field.name),
  'distanceKm(from: $here)',
  'distanceKm(from: { latitude: 91, longitude: 0 })',
  'bearingDeg(from: $here)',
];
const CHOICES = {
  AircraftReport: REPORT,
  AircraftState: [...REPORT, 'lastSeen', 'positionTime'],
  Position: ['id', 'time', 'latitude', 'callsign'],
  Aircraft: ['id', 'address', 'state', 'track(during: $during)', 'track(during: $during, maxPoints: -1)'],
  Track: ['positionCount', 'positions'],
  Flight: ['id', 'callsign', 'aircraft'],
  Provenance: ['receptions', 'fields'],
  FieldSource: ['field', 'message'],
  Message: ['id', 'raw', 'time'],
};

let step = 0;
async function moveSome(indexes) {
  const revision = services.sky.revision;
  step++;
  const values = (index) =>
    index === 0 ? { squawk: '7700' } : { at: [50, index + step / 1e5], callsign: `EIN${index}` };
  await services.log.append(entriesOf(indexes.map((index) => line(addressOf(index), Date.now(), values(index)))));
  await until(() => services.sky.revision >= revision + indexes.length);
}

/** Makes contexts on the real store that all tell the same time. */
function newWorld() {
  const nowMs = Date.now();
  return () => {
    const reader = services.store.reader({ onQuery: () => context.queryCount++ });
    const context = { ...services, clock: () => nowMs, caller: { role: 'AUDITOR' }, reader, queryCount: 0 };
    return context;
  };
}

function randomRequest(gen, kind, wrap) {
  const draw = (count) => gen(fc.integer, { min: 0, max: count - 1 });
  const declared = { here: 'PointInput!', during: 'TimeRange!' };
  const request = randomOperation(draw, { kind, type: STATE, choices: (type) => CHOICES[type], wrap, declared });
  const during = { from: new Date(startMs).toISOString(), to: new Date(startMs + 600_000).toISOString() };
  Object.assign(request.variables, { here: { latitude: draw(2), longitude: 0 }, during, maybe: draw(2) === 0 });
  return request;
}

beforeAll(() => moveSome([0, 1, 2, 3]));

describe('shared bytes', () => {
  test('are those of graphql-js for any selection in a query, first written or found, as the sky changes', async () => {
    const property = fc.property(fc.gen(), fc.nat(15), async (gen, moving) => {
      const request = randomRequest(gen, 'query', (selection) => `{ airspace { totalCount states ${selection} } }`);
      const newContext = newWorld();
      for (const round of [1, 2]) {
        const expected = await reference(schema, request, newContext());
        const pair = await Promise.all([ours(schema, request, newContext()), ours(schema, request, newContext())]);
        expect(pair).toEqual([expected, expected]);
        if (round === 1 && moving < AIRCRAFT_COUNT) await moveSome([moving]);
      }
    });
    await fc.assert(property, { seed: 6, numRuns: 50, endOnFailure: true });
  });

  test('are those of graphql-js for any selection in a subscription', async () => {
    const property = fc.property(fc.gen(), async (gen) => {
      const request = randomRequest(
        gen,
        'subscription',
        (selection) => `{ sky: airspace { reset updated ${selection} } }`,
      );
      const newContext = newWorld();
      const document = parse(request.query);
      const stock = await subscribe({
        schema,
        document,
        variableValues: request.variables,
        contextValue: newContext(),
      });
      const operation = toOperation(schema, request);
      const { events, fields } = await subscribeOperation(operation, newContext());
      const expected = JSON.stringify((await stock.next()).value);
      const { value: event } = await events.next();
      expect(textOf(await executeOperation(operation, newContext(), { fields, event }))).toBe(expected);
      await Promise.all([stock.return(), events.return()]);
    });
    await fc.assert(property, { seed: 7, numRuns: 60, endOnFailure: true });
  });

  test('are executed once per change and selection set, however the operations spell it', async () => {
    const resolve = jest.spyOn(STATE.getFields().id, 'resolve');
    const from = 'away: distanceKm(from: { latitude: 1, longitude: 2 })';
    const queries = [
      `{ airspace { states { once: id ${from} } } }`,
      `{ airspace(first: 3) { states { ...Label squawk @skip(if: true) } } } fragment Label on AircraftReport { once: id ${from} }`,
      `{ aircraft(address: "${addressOf(1)}") { state { once: id ${from} } } }`,
    ];
    const askAll = async () => {
      for (const query of queries) await ours(schema, { query }, newWorld()());
    };
    await askAll();
    await askAll();
    expect(resolve).toHaveBeenCalledTimes(AIRCRAFT_COUNT);
    await moveSome([1]);
    await askAll();
    expect(resolve).toHaveBeenCalledTimes(AIRCRAFT_COUNT + 1);
    resolve.mockRestore();
  });

  test('leave store-backed fields to be read in one batch', async () => {
    const queryCountFor = async (first) => {
      const context = newWorld()();
      const during = `{ from: "${new Date(startMs).toISOString()}", to: "${new Date().toISOString()}" }`;
      await ours(
        schema,
        {
          query: `{ airspace(first: ${first}) { states { aircraft { track(during: ${during}) { positionCount } } } } }`,
        },
        context,
      );
      return context.queryCount;
    };
    const forTwo = await queryCountFor(2);
    expect(forTwo).toBeGreaterThan(0);
    expect(await queryCountFor(AIRCRAFT_COUNT)).toBe(forTwo);
  });
});

test('no field gives an interface or a union, which the executor does not plan', () => {
  const fields = Object.values(schema.getTypeMap()).flatMap((type) => Object.values(type.getFields?.() ?? {}));
  expect(fields.filter((field) => isAbstractType(getNamedType(field.type)))).toEqual([]);
});
