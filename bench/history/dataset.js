import { cpSync, readdirSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join as joinPath } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { pino } from 'pino';
import { rawEntry, receiverHeaders } from '../../dist/ingest/raw-entry.js';
import { Simulation } from '../../dist/ingest/simulator/simulation.js';
import { openTransformer } from '../../dist/ingest/transform/open-transformer.js';
import { backendSettings, openBackend } from '../../dist/src/cli/backend.js';
import { addSettings } from '../../dist/src/cli/setting.js';
import { HOUR_MS, SECOND_MS } from '../../dist/src/model/period.js';
import { messageCounts } from '../../dist/src/store/message-counts.js';
import { join, sql } from '../../dist/src/store/sql.js';
import { INTAKE } from '../../dist/src/store/tables/tables.js';
import {
  newPipeline,
  OPERATOR_TOKEN,
  OVERLORD,
  runCommand,
  scratchFolder,
  startServer,
} from '../../test/support/contrail.js';
import { until } from '../../test/support/until.js';
import { START_MS } from './api-queries.js';

/** With five receivers, each aircraft gives about 130,000 messages a day. */
const AIRCRAFT_AT_SCALE_1 = 85;
const RATE = 0.3;
/** Gives about 10,000 lines to an append. */
const STEP_AIRCRAFT_MS = 6_500_000;
const LOAD_KEY = 'bench/load';
const LOADING = 'loading';
const ACTOR = 'the history benchmark';

/** Stretches of one simulated day, each `{ period, laterMs }`, in topics and tables or a folder of their own. */
export class Dataset {
  #server = null;

  constructor({ store, scale, seed }, part, stretches) {
    const name = `bench-history-${part}-${scale}-${seed}`.replaceAll('.', '_');
    this.onCluster = store === 'druid';
    this.folder = joinPath(tmpdir(), `contrail-${name}`);
    this.flags = [...(this.onCluster ? newPipeline(name).flags : ['--data', this.folder]), '--query-timeout', '600'];
    this.stretches = stretches;
    this.aircraftCount = Math.ceil(AIRCRAFT_AT_SCALE_1 * scale);
    this.seed = seed;
  }

  /** Gives what loading measured, also where that was in an earlier run. */
  async load() {
    if (this.onCluster) await this.serve();
    const figures = await this.#withBackend(async (backend) => {
      if (this.onCluster) await readyWithoutCompaction(backend.supervisors);
      const earlier = await backend.log.control.get(LOAD_KEY);
      if (earlier === LOADING) throw new Error('An earlier load was interrupted. Run with another --seed.');
      if (earlier) return { ...earlier, reused: true };
      await backend.log.control.set(LOAD_KEY, LOADING);
      const measured = await this.#fill(backend);
      if (this.onCluster) measured.storedBytes = await handOff(backend);
      await backend.log.control.set(LOAD_KEY, measured);
      return { ...measured, reused: false };
    });
    const { messages, linesPerSecond, storedBytes = folderBytes(this.folder), reused } = figures;
    return {
      messages,
      'lines a second': linesPerSecond,
      'bytes a message': Math.round(storedBytes / messages),
      reused,
    };
  }

  /** Starts the server unless it runs, and gives a way to query it as the operator. */
  async serve() {
    this.#server ??= await startServer(this.flags);
    const { url } = this.#server;
    return async (query, variables) => {
      const response = await fetch(`${url}/graphql`, {
        method: 'POST',
        headers: { 'content-type': 'application/json', authorization: `Bearer ${OPERATOR_TOKEN}` },
        body: JSON.stringify({ query, variables }),
      });
      const { data, errors } = await response.json();
      if (errors) throw new Error(`${errors[0].message}\n${query}`);
      return data;
    };
  }

  /** One process at a time can open an embedded store, so this reads a copy, beside the server. */
  async withReader(use) {
    const read = ({ store }) => use(store.reader());
    if (this.onCluster) return this.#withBackend(read);
    const copy = scratchFolder();
    cpSync(this.folder, copy, { recursive: true });
    return this.#withBackend(read, [...this.flags, '--data', copy]);
  }

  async close() {
    await this.#server?.stop();
    if (this.onCluster) await runCommand(['supervisor', 'terminate', '--yes', ...this.flags]);
  }

  async #withBackend(use, flags = this.flags) {
    const settings = addSettings(new Command(), backendSettings).parse(flags, { from: 'user' }).opts();
    const backend = await openBackend(settings, pino({ level: 'error' }));
    return use(backend).finally(() => backend.close());
  }

  async #fill({ log, store }) {
    if (!this.onCluster) await log.startTransform(openTransformer);
    const startMs = performance.now();
    let messages = 0;
    let appending;
    for (const entries of this.#entries()) {
      await appending;
      appending = log.append(entries);
      messages += entries.length;
    }
    await appending;
    await untilCounted(store.reader(), messages);
    return { messages, linesPerSecond: Math.round(messages / ((performance.now() - startMs) / SECOND_MS)) };
  }

  *#entries() {
    const { seed, aircraftCount } = this;
    for (const { period, laterMs = 0 } of this.stretches) {
      const simulation = new Simulation({ seed, startMs: START_MS + laterMs, aircraftCount, receivers: 5, rate: RATE });
      // The four headers that receivers send with kcat, and no others: an import's make every row larger.
      const headers = new Map(simulation.receivers.map((one) => [one, receiverHeaders({ ...one, timezone: 'UTC' })]));
      const moved = { fromMs: period.fromMs + laterMs, toMs: period.toMs + laterMs };
      for (const { lines } of simulation.batches(moved, Math.round(STEP_AIRCRAFT_MS / aircraftCount))) {
        const nowMs = Date.now();
        yield lines.map(({ text, receiver }) => rawEntry(text, headers.get(receiver), nowMs));
      }
    }
  }
}

/** Compaction would take a core while queries are timed, so they meet the segments as they were first written. */
async function readyWithoutCompaction(supervisors) {
  await until(async () => (await supervisors.statuses()).every(({ state }) => state === 'RUNNING'), 'the supervisors');
  for (const id of supervisors.ids) {
    await fetch(`${OVERLORD}/druid/coordinator/v1/config/compaction/${id}`, { method: 'DELETE' });
  }
}

/** Counting millions of rows takes CPU from the load, so it rests between tries. */
async function untilCounted(reader, messages) {
  const isComplete = ({ table, count, expected }) => count === expected && (table !== INTAKE || count === messages);
  await until(
    async () => (await messageCounts(reader)).every(isComplete) || sleep(2 * SECOND_MS, false),
    'every table to hold every message',
    HOUR_MS,
  );
}

/** Has the tasks publish what they hold, so that queries meet the segments that history lives in. Gives their size. */
async function handOff({ store, supervisors }) {
  for (const id of supervisors.ids) await supervisors.act(ACTOR, id, 'suspend');
  const segments = await until(
    async () => {
      const active = await store.reader().rows(sql`
        SELECT "size", is_realtime, is_published, is_available FROM sys.segments
        WHERE is_active = 1 AND datasource IN (${join(supervisors.ids.map((id) => sql`${id}`))})`);
      const isLoaded = (segment) => segment.is_published && segment.is_available && !segment.is_realtime;
      return active.length > 0 && active.every(isLoaded) && active;
    },
    'the segments to be handed off',
    HOUR_MS,
  );
  for (const id of supervisors.ids) await supervisors.act(ACTOR, id, 'resume');
  return segments.reduce((sum, { size }) => sum + size, 0);
}

/** The embedded store's folder also holds the raw log, which on the cluster is Kafka's and is not counted. */
function folderBytes(folder) {
  const sizes = readdirSync(folder).map((name) => statSync(joinPath(folder, name)).size);
  return sizes.reduce((sum, size) => sum + size, 0);
}
