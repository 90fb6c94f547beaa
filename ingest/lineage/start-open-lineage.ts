import { randomUUID } from 'node:crypto';
import type { Logger } from 'pino';
import { pause } from '../../src/log/pause.js';
import { type Clock, HOUR_MS, MINUTE_MS, SECOND_MS } from '../../src/model/period.js';
import { countFailures } from '../../src/store/audit/count-failures.js';
import type { Store } from '../../src/store/store.js';
import { describeJobs, type JobDescription, PRODUCER, RUN_EVENT_SCHEMA } from './open-lineage-events.js';
import type { Topology } from './topology.js';

export interface OpenLineageTarget {
  url: string;
  namespace: string;
  apiKey?: string;
}

interface Run {
  runId: string;
  /** Whether the endpoint has acknowledged the run's START event. */
  hasStarted: boolean;
}

const REPORT_INTERVAL_MS = 10 * MINUTE_MS;
const RETRY_DELAY_MS = 30 * SECOND_MS;
const QUERY_TIMEOUT_MS = 5 * SECOND_MS;
/** Marquez stores an event column by column before it responds, which takes many seconds on a busy machine. */
const EVENT_TIMEOUT_MS = MINUTE_MS;
/** The longest that an unresponsive endpoint can delay a shutdown. */
const COMPLETE_TIMEOUT_MS = 5 * SECOND_MS;

/**
 * Reports the pipeline's jobs as runs that last as long as this process, until the function that it returns is called.
 * Each event says everything, so none is queued: ingest never waits for the endpoint.
 */
export function startOpenLineage(
  { url, namespace, apiKey }: OpenLineageTarget,
  { topology, store, clock }: { topology: Topology; store: Store; clock: Clock },
  logger: Logger,
): () => Promise<void> {
  /** By job index. A job has a run from the first attempt to send its START, which may arrive unacknowledged. */
  const runs: Run[] = [];
  const stopping = new AbortController();
  const headers = { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) };

  async function loadJobs(): Promise<JobDescription[]> {
    const nowMs = clock();
    const reader = store.reader({ signal: AbortSignal.timeout(QUERY_TIMEOUT_MS) });
    const failures = await countFailures(reader, { fromMs: nowMs - HOUR_MS, toMs: nowMs }).catch(() => null);
    return describeJobs(namespace, topology, store, failures);
  }

  /** Returns whether the endpoint acknowledged the event. */
  async function sendEvent(
    eventType: 'START' | 'RUNNING' | 'COMPLETE',
    { runId }: Run,
    job: JobDescription,
    signal: AbortSignal,
  ): Promise<boolean> {
    const eventTime = new Date(clock()).toISOString();
    const event = { eventType, eventTime, producer: PRODUCER, schemaURL: RUN_EVENT_SCHEMA, run: { runId }, ...job };
    try {
      const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(event), signal });
      await response.body?.cancel();
      if (!response.ok) throw new Error(`The response status is ${response.status}`);
      return true;
    } catch (error) {
      if (error !== stopping.signal.reason) {
        const details = { eventType, job: job.job.name, reason: (error as Error).message };
        logger.warn(details, 'The OpenLineage endpoint did not accept an event');
      }
      return false;
    }
  }

  /** Serially: Marquez links a supervisor's columns to those that the transform's event has declared. */
  async function reportProgress(): Promise<boolean> {
    for (const [index, job] of (await loadJobs()).entries()) {
      if (stopping.signal.aborted) return false;
      const run = (runs[index] ??= { runId: randomUUID(), hasStarted: false });
      const signal = AbortSignal.any([stopping.signal, AbortSignal.timeout(EVENT_TIMEOUT_MS)]);
      if (!(await sendEvent(run.hasStarted ? 'RUNNING' : 'START', run, job, signal))) return false;
      run.hasStarted = true;
    }
    return true;
  }

  /** Concurrently, so that every event reaches a slow endpoint before the timeout. */
  async function reportCompletion(): Promise<void> {
    const jobs = await loadJobs();
    const signal = AbortSignal.timeout(COMPLETE_TIMEOUT_MS);
    await Promise.all(runs.map((run, index) => sendEvent('COMPLETE', run, jobs[index], signal)));
  }

  async function reportUntilStopped(): Promise<void> {
    while (!stopping.signal.aborted) {
      await pause((await reportProgress()) ? REPORT_INTERVAL_MS : RETRY_DELAY_MS, stopping.signal);
    }
    await reportCompletion();
  }

  const reporting = reportUntilStopped();
  return () => {
    stopping.abort();
    return reporting;
  };
}
