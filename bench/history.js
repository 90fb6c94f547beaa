// Questions about the past through GraphQL, beside plain SQL over the message table.
// On Druid: node cluster/main.js run node bench/history.js [--scale 1] [--seed 1] [--runs 25]
// On DuckDB: node bench/history.js --store duckdb
// Scale 1 is a day of over 10 million messages. The data is kept, and a run with the same scale and seed reuses it:
// in the temporary folder for DuckDB, and for Druid as long as a cluster from `npm run cluster` keeps its folder.
// No cache takes part: Contrail keeps no answers, and Druid's caches are off unless its settings turn them on.
import assert from 'node:assert/strict';
import { parseArgs } from 'node:util';
import { scratchFolder } from '../test/support/contrail.js';
import makeScratchRoot from '../test/support/scratch-setup.js';
import {
  apiQueries,
  chooseSubjects,
  COPY_LATER_MS,
  FIXED_HOUR_QUERIES,
  HOUR_OF_COPY,
  hours,
  latePages,
} from './history/api-queries.js';
import { Dataset } from './history/dataset.js';
import { plainQueries } from './history/plain-queries.js';
import { msToReady } from './history/start-up.js';
import { median, medianTimes } from './median-times.js';

const { values } = parseArgs({
  options: {
    store: { type: 'string', default: 'druid' },
    scale: { type: 'string', default: '1' },
    seed: { type: 'string', default: '1' },
    runs: { type: 'string', default: '25' },
  },
});
if (!['druid', 'duckdb'].includes(values.store)) throw new Error('--store is druid or duckdb');
const settings = { store: values.store, scale: Number(values.scale), seed: Number(values.seed) };
const runs = Number(values.runs);

const time = (...tasks) => medianTimes(runs, tasks);
const round = (value, digits = 1) => Number(value.toFixed(digits));
const verdict = (ratio, target, met) => ({ ratio: round(ratio, 2), target, met: met ? 'yes' : 'NO' });

function report(title, rows) {
  console.log(`\n${title}`);
  console.table(rows);
}

async function reportStartUp(folder) {
  const empty = scratchFolder();
  const samples = [[], []];
  for (let run = 0; run < runs; run++) {
    for (const [index, data] of [empty, folder].entries()) samples[index].push(await msToReady(data));
  }
  const [emptyMs, dayMs] = samples.map(median);
  const ratio = dayMs / emptyMs;
  report('From the start of `contrail serve` until it is ready', [
    { 'empty ms': round(emptyMs), 'day ms': round(dayMs), ...verdict(ratio, 'under 2x', ratio < 2) },
  ]);
}

makeScratchRoot();
const period = hours(10.3, 12.7);
const day = new Dataset(settings, 'day', [{ period: hours(0, 24) }, { period, laterMs: COPY_LATER_MS }]);
const tenth = new Dataset(settings, 'tenth', [{ period }]);
try {
  const loads = { 'the day': await day.load(), 'a tenth of it': await tenth.load() };
  report(`Loaded into ${settings.store}, from the first line sent until all five tables hold the last`, loads);

  if (settings.store === 'duckdb') await reportStartUp(day.folder);

  const ask = await day.serve();
  const subjects = await chooseSubjects(ask);
  const peers = plainQueries(subjects, settings.store);
  const againstPeers = {};
  await day.withReader(async (reader) => {
    for (const [name, { query, variables, target }] of Object.entries(apiQueries(subjects))) {
      const [ms, peerMs] = await time(
        () => ask(query, variables),
        () => reader.rows(peers[name]),
      );
      againstPeers[name] = {
        'GraphQL ms': round(ms),
        'plain SQL ms': round(peerMs),
        ...verdict(peerMs / ms, `${target}x or more`, peerMs / ms >= target),
      };
    }
  });
  report('Against plain SQL over the message table', againstPeers);

  const paging = {};
  for (const [name, { first, late }] of Object.entries(await latePages(ask))) {
    const [firstMs, lateMs] = await time(first, late);
    const ratio = lateMs / firstMs;
    paging[name] = {
      'first ms': round(firstMs),
      'late ms': round(lateMs),
      ...verdict(ratio, 'under 1.5x', ratio < 1.5),
    };
  }
  report("A late page of the day's list against the first", paging);

  const askTenth = await tenth.serve();
  const growth = {};
  const { variables } = subjects.fixedHour;
  const sameFlights = ['flights, the same ones', FIXED_HOUR_QUERIES.flights, { during: HOUR_OF_COPY }];
  const callsigns = ({ flights }) => new Set(flights.nodes.map(({ callsign }) => callsign));
  const inCopy = callsigns(await ask(...sameFlights.slice(1)));
  const inTenth = callsigns(await askTenth(sameFlights[1], variables));
  // Reception differs from day to day, so a flight that begins in the hour's last seconds may be in one of them only.
  assert.ok(inCopy.intersection(inTenth).size > 0.9 * inCopy.union(inTenth).size, 'The copy holds other flights');
  for (const [name, query, dayVariables = variables] of [...Object.entries(FIXED_HOUR_QUERIES), sameFlights]) {
    const [tenthMs, dayMs] = await time(
      () => askTenth(query, variables),
      () => ask(query, dayVariables),
    );
    const ratio = dayMs / tenthMs;
    growth[name] = { 'tenth ms': round(tenthMs), 'day ms': round(dayMs), ...verdict(ratio, 'under 1.5x', ratio < 1.5) };
  }
  report('A fixed hour, with ten times as much stored', growth);
} finally {
  await Promise.all([day.close(), tenth.close()]);
}
