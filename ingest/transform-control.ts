import { type Log, type LogReader, PAUSED_KEY } from '../src/log/log.js';
import { recordAction } from './operator-actions.js';
import { TRANSFORM_VERSION } from './transform/transform-version.js';

export interface TransformStatus {
  id: string;
  version: string;
  paused: boolean;
  lagRecords: number;
}

export async function transformStatus(log: LogReader): Promise<TransformStatus> {
  const [paused, { partitions }] = await Promise.all([isPaused(log), log.extent()]);
  const lagRecords = partitions.reduce(
    (sum, { firstOffset, transformedOffset, endOffset }) => sum + endOffset - Math.max(firstOffset, transformedOffset),
    0,
  );
  return { id: 'transform', version: TRANSFORM_VERSION, paused, lagRecords };
}

/** For every process, and across restarts. */
export async function setPaused(log: Log, paused: boolean, actor: string, nowMs: number): Promise<TransformStatus> {
  if ((await isPaused(log)) !== paused) {
    await recordAction(log.control, { timeMs: nowMs, actor, action: `${paused ? 'Paused' : 'Resumed'} the transform` });
    await log.control.set(PAUSED_KEY, paused || null);
  }
  return transformStatus(log);
}

async function isPaused(log: LogReader): Promise<boolean> {
  return (await log.control.get(PAUSED_KEY)) === true;
}
