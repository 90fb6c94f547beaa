// Times every query, subscription, mutation and command once, through the interface that users call, to find the gaps.
// node bench/features.js [--cluster] [--scale 1] [--seed 1]. `contrail transform` has bench/transform.js.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { buildSchema } from 'graphql';
import { apiAt } from '../test/support/api.js';
import { newPipeline, OPERATOR_TOKEN, runCommand, startServer } from '../test/support/contrail.js';
import { line } from '../test/support/sbs-lines.js';
import makeScratchRoot from '../test/support/scratch-setup.js';
import { inputs } from './features/inputs.js';
import { chooseSubjects, operations } from './features/operations.js';
import { timeCommands, timeFeed, timeImport } from './features/time-commands.js';
import { elapsedMs, median } from './median-times.js';

const RUNS = 5;
const schema = buildSchema(readFileSync('schema.graphql', 'utf8'));
const options = new Command()
  .option('--scale <factor>', 'of the simulated fleet', Number, 1)
  .option('--seed <number>', 'of the simulator', Number, Date.now() % 100_000)
  .option('--cluster', 'on Kafka and Druid, not the embedded store')
  .parse()
  .opts();

let newcomer = 0xbe_00_00;

/** Until the first result. New aircraft keep appearing meanwhile, so that every stream has something to say. */
async function firstResult(api, query) {
  const socket = api.socket();
  const headers = { authorization: `Bearer ${OPERATOR_TOKEN}`, 'content-type': 'text/plain', ClientID: 'bench' };
  const appearing = setInterval(() => {
    const address = (newcomer++).toString(16);
    const body = [0, 1].map((step) => line(address, Date.now() + step, { altitudeFt: 9000 })).join('\n');
    void fetch(`${api.url}/ingest`, { method: 'POST', headers, body });
  }, 25);
  const { value } = await socket.iterate({ query }).next();
  clearInterval(appearing);
  await socket.dispose();
  assert.equal(value.errors, undefined);
}

async function timeOperations(api, kind, selections) {
  const named = new Set(Object.keys(selections).map((name) => name.split(' ')[0]));
  assert.deepEqual(named, new Set(Object.keys(schema.getRootType(kind).getFields())));
  const figures = {};
  for (const [name, selection] of Object.entries(selections).filter(([, text]) => text)) {
    const query = `${kind} { ${selection} }`;
    const samples = [];
    // A second suspend would find nothing to do.
    for (let run = 0; run < (kind === 'mutation' ? 1 : RUNS); run++) {
      samples.push(await elapsedMs(() => (kind === 'subscription' ? firstResult(api, query) : api.query(query))));
    }
    figures[`${kind} ${name}`] = median(samples);
  }
  return figures;
}

async function timeAll({ during, recordings, simulateMs }) {
  const pipeline = options.cluster ? newPipeline() : null;
  const server = await startServer(pipeline?.flags);
  const api = apiAt(server.url, { pipeline });
  try {
    const importMs = await timeImport(api, recordings);
    const { query, subscription, mutation } = operations(await chooseSubjects(api, during), pipeline?.table);
    return {
      'messages stored': (await api.query('{ ledger { raw } }')).ledger.raw,
      ...(simulateMs && { 'contrail simulate': simulateMs }),
      'contrail import': importMs,
      ...(await timeCommands(api, during, pipeline?.flags)),
      ...(await timeFeed(api, server.data)),
      ...(await timeOperations(api, 'query', query)),
      ...(await timeOperations(api, 'subscription', subscription)),
      ...(await timeOperations(api, 'mutation', mutation)),
    };
  } finally {
    await server.stop();
    if (pipeline) await runCommand(['supervisor', 'terminate', '--yes', ...pipeline.flags]);
  }
}

makeScratchRoot();
const rows = {};
for (const [input, make] of Object.entries(inputs(options))) {
  for (const [name, value] of Object.entries(await timeAll(await make()))) {
    (rows[name] ??= {})[input] = Math.round(value);
  }
}
for (const row of Object.values(rows)) row.growth = Number((row['ten hours'] / Math.max(1, row['an hour'])).toFixed(1));
console.log(`Milliseconds, unless named otherwise. Seed ${options.seed}.`);
console.table(rows);
