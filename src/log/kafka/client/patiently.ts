import { setTimeout as sleep } from 'node:timers/promises';
import { KafkaError } from './kafka-error.js';

/** Enough for an election, or for a new topic to reach every broker. */
const PATIENCE_MS = 15_000;
const FIRST_PAUSE_MS = 5;
const LONGEST_PAUSE_MS = 500;

/** Tries again while Kafka's answer is that it will be ready shortly. An outage fails at once. */
export async function patiently<Result>(
  attempt: () => Promise<Result>,
  isPassing = (error: KafkaError): boolean => error.passing,
): Promise<Result> {
  const deadline = performance.now() + PATIENCE_MS;
  for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof KafkaError && isPassing(error)) || performance.now() > deadline) throw error;
    }
    await sleep(pauseMs);
  }
}
