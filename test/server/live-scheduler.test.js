import { buildSchema } from 'graphql';
import { LiveCapacity, LiveScheduler } from '../../src/server/admission/live-scheduler.js';
import { executeOperation } from '../../src/server/execution/execute-operation.js';
import { toOperation } from '../execution/both-ways.js';
import { until } from '../support/until.js';

const schema = buildSchema('type Query { slow: Int, failing: Int!, stored: Int }');
const fields = schema.getQueryType().getFields();
// Longer than a slice.
fields.slow.resolve = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20) && 1;
fields.failing.resolve = () => Promise.reject(new Error('No value'));
fields.stored.resolve = (_source, _args, context) => context.stored;

async function execute(capacity, query, context) {
  const account = { owner: ['caller'], signal: new AbortController().signal, chargeWork() {} };
  const scheduler = new LiveScheduler(capacity, account);
  const { data } = await executeOperation(toOperation(schema, { query }), context, undefined, scheduler);
  scheduler.end();
  return JSON.parse(data);
}

// A caller has one slot, so its second long execution ends only if the first has given that back.
const LONG_QUERY = '{ a: slow b: slow }';

test('an execution that fails while it is paused gives its slot back', async () => {
  const capacity = new LiveCapacity(60_000);
  expect(await execute(capacity, '{ failing a: slow b: slow }')).toBeNull();
  expect(await execute(capacity, LONG_QUERY)).toEqual({ a: 1, b: 1 });
  await until(() => capacity.longExecutions.runningCount === 0);
});

test('an execution that only waits for the store holds no slot', async () => {
  const capacity = new LiveCapacity(60_000);
  const { promise: stored, resolve } = Promise.withResolvers();
  const waiting = execute(capacity, '{ stored a: slow b: slow }', { stored });
  expect(await execute(capacity, LONG_QUERY)).toEqual({ a: 1, b: 1 });
  resolve(2);
  expect(await waiting).toEqual({ stored: 2, a: 1, b: 1 });
  expect([capacity.longExecutions.runningCount, capacity.idleCharacters]).toEqual([0, 0]);
});
