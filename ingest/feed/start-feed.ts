import { pause } from '../../src/log/pause.js';
import { SECOND_MS } from '../../src/model/period.js';
import { liveLine } from '../delivery/batch.js';
import { followPort, type Port } from './follow-port.js';
import { Outbox } from './outbox.js';
import { type BatchQueue, sendBatches, type SendOptions } from './send-batches.js';
import type { Spool } from './spool.js';

export interface FeedOptions extends SendOptions {
  from: Port;
  spool: Spool;
  /** Oldest first. */
  earlierSpools?: readonly EarlierSpool[];
}

/** Lines that were spooled under other settings, with the `send` of those settings. */
export interface EarlierSpool extends Pick<SendOptions, 'send' | 'logger'> {
  queue: BatchQueue;
  /** If so, its lines go before the feed's own, to keep their order. Another receiver's never delay those. */
  isSameReceiver: boolean;
}

export interface Feed {
  /** What cannot be sent within a moment is left in the spool for the next start. */
  stop(): Promise<void>;
}

const LAST_SEND_MS = 3 * SECOND_MS;

/** Follows a receiver's port and passes its lines on, in order, through outages of either side. */
export function startFeed(options: FeedOptions): Feed {
  const { from, spool, earlierSpools = [], clock, logger } = options;
  const outbox = new Outbox(spool);
  const stopReading = new AbortController();
  const stopping = new AbortController();
  const stopped = new AbortController();
  const signals = { inputEnded: stopping.signal, stopping: stopping.signal, stopped: stopped.signal };

  const take = (lines: Buffer[]): void => {
    const readAtMs = clock();
    for (const bytes of lines) outbox.add(liveLine(bytes, readAtMs));
  };
  const sendEarlierSpool = (earlier: EarlierSpool): Promise<boolean> =>
    sendBatches(earlier.queue, { ...earlier, clock }, { ...signals, inputEnded: AbortSignal.abort() });
  const sendOwnLines = async (): Promise<void> => {
    for (const earlier of earlierSpools) if (earlier.isSameReceiver && !(await sendEarlierSpool(earlier))) return;
    await sendBatches(outbox, options, signals);
  };

  const reading = followPort(from, take, logger, stopReading.signal);
  const otherReceivers = earlierSpools.filter(({ isSameReceiver }) => !isSameReceiver);
  const sending = Promise.all([sendOwnLines(), ...otherReceivers.map(sendEarlierSpool)]);

  return {
    async stop() {
      stopReading.abort();
      await reading;
      stopping.abort();
      await Promise.race([sending, pause(LAST_SEND_MS, stopped.signal)]);
      stopped.abort();
      outbox.save();
      if (outbox.hasBacklog) logger.warn('Some lines are not sent yet: they wait in the spool for the next start');
    },
  };
}
