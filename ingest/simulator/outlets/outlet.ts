import type { SimulatedReceiver } from '../simulated-receiver.js';
import type { SimulatedLine } from '../simulation.js';

/** Where simulated lines go. */
export interface Outlet {
  /** Resolves when it is ready for more. */
  write(lines: readonly SimulatedLine[]): Promise<void>;
  close(): Promise<void>;
}

/** One outlet that passes each receiver's lines to that receiver's own. */
export async function outletPerReceiver(
  receivers: readonly SimulatedReceiver[],
  open: (receiver: SimulatedReceiver, index: number) => Outlet | Promise<Outlet>,
): Promise<Outlet> {
  const outlets = new Map<SimulatedReceiver, Outlet>();
  for (const [index, receiver] of receivers.entries()) outlets.set(receiver, await open(receiver, index));
  return {
    async write(lines) {
      await Promise.all(
        [...Map.groupBy(lines, (line) => line.receiver)].map(([to, own]) => outlets.get(to)!.write(own)),
      );
    },
    async close() {
      await Promise.all([...outlets.values()].map((outlet) => outlet.close()));
    },
  };
}

/** With CRLF, as decoders end their lines. */
export function sbsText(lines: readonly SimulatedLine[]): string {
  return lines.map(({ text }) => `${text}\r\n`).join('');
}
