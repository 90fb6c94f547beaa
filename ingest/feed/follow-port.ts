import { connect } from 'node:net';
import type { Logger } from 'pino';
import { pause } from '../../src/log/pause.js';
import { backoffMs } from '../backoff.js';
import { nameFormat } from '../import/name-format.js';
import { LineSplitter } from '../line-splitter.js';
import { lineKind } from '../sbs/line-kind.js';
import { SbsLine } from '../sbs/sbs-line.js';

export interface Port {
  host: string;
  port: number;
  /** A link that is silent for this long is taken for dead: a pulled cable closes nothing. */
  idleMs: number;
}

/** If none of a connection's first lines is SBS, it is the wrong port. */
const SAMPLE_LINES = 20;

/** Reads a decoder's SBS port until `signal` aborts, and connects again whenever it is lost. */
export async function followPort(
  port: Port,
  take: (lines: Buffer[]) => void,
  logger: Logger,
  signal: AbortSignal,
): Promise<void> {
  let lastReason = '';
  for (let failureCount = 0; !signal.aborted;) {
    const { heard, reason } = await readConnection(port, take, logger, signal);
    if (signal.aborted) return;
    failureCount = heard ? 1 : failureCount + 1;
    if (heard || reason !== lastReason) logger.warn({ reason }, 'No link to the receiver; connecting again');
    lastReason = reason;
    await pause(backoffMs(failureCount), signal);
  }
}

async function readConnection(
  { host, port, idleMs }: Port,
  take: (lines: Buffer[]) => void,
  logger: Logger,
  signal: AbortSignal,
) {
  const socket = connect({ host, port, timeout: idleMs })
    .on('connect', () => logger.info({ host, port }, 'Connected to the receiver'))
    .on('timeout', () => socket.destroy(new Error(`silent for ${idleMs} ms`)));
  const hangUp = () => socket.destroy();
  signal.addEventListener('abort', hangUp);

  // One for each connection, so that a fragment is never joined to the next connection's bytes.
  const splitter = new LineSplitter();
  const sample: Buffer[] = [];
  let reason = 'closed by the receiver';
  try {
    for await (const chunk of socket) {
      const lines = splitter.push(chunk);
      take(lines);
      if (sample.length < SAMPLE_LINES && sample.push(...lines.slice(0, SAMPLE_LINES)) >= SAMPLE_LINES)
        warnIfForeign(sample, logger);
    }
  } catch (error) {
    const { message, code } = error as NodeJS.ErrnoException;
    reason = message || String(code);
  }
  signal.removeEventListener('abort', hangUp);
  take(splitter.end());
  return { heard: socket.bytesRead > 0, reason };
}

function warnIfForeign(sample: readonly Buffer[], logger: Logger): void {
  if (sample.every((line) => lineKind(new SbsLine(line.toString())) === 'malformed')) {
    logger.error(`These lines will be rejected: what --from sends is ${nameFormat(sample)}.`);
  }
}
