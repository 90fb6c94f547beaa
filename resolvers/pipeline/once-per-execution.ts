import type { Context } from '../context.js';
import { defineLoader } from '../define-loader.js';

/** So that aliases cannot multiply the calls to Kafka and to the Overlord, which no limit on SQL counts. */
export function oncePerExecution<Value>(
  load: (context: Context) => Promise<Value>,
): (context: Context) => Promise<Value> {
  const loader = defineLoader<true, Value>(async (context) => [await load(context)]);
  return (context) => loader(context, true);
}
