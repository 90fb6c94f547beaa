import type { Clock } from '../../../src/model/period.js';
import { BATCH_LINES, type Line, liveLine } from '../../delivery/batch.js';
import type { Destination } from '../../delivery/destination.js';
import { recordedLine } from '../simulated-entries.js';
import type { Outlet } from './outlet.js';

/** Sends one receiver's lines at once, as `feed` does. */
export function liveOutlet(destination: Destination): Outlet {
  return {
    async write(lines) {
      for (let first = 0; first < lines.length; first += BATCH_LINES) {
        const batch = lines.slice(first, first + BATCH_LINES);
        await destination.send({
          lines: batch.map((line) => liveLine(Buffer.from(line.text), line.readAtMs)),
          origin: null,
        });
      }
    },
    close: async () => {},
  };
}

/** Sends one receiver's lines in full, numbered batches, as `import` does. The same `source` again doubles no line. */
export function recordingOutlet(destination: Destination, source: string, clock: Clock): Outlet {
  const waiting: Line[] = [];
  let sentCount = 0;
  async function sendWhile(leastCount: number): Promise<void> {
    while (waiting.length >= leastCount) {
      const lines = waiting.splice(0, BATCH_LINES);
      await destination.send({ lines, origin: { source, firstSequence: sentCount } });
      sentCount += lines.length;
    }
  }
  return {
    write(lines) {
      const nowMs = clock();
      for (const line of lines) waiting.push(recordedLine(line, nowMs));
      return sendWhile(BATCH_LINES);
    },
    close: () => sendWhile(1),
  };
}
