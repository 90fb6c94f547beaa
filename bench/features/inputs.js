import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { BANGLADESH } from '../../test/support/recordings.js';
import { scratchFolder } from '../../test/support/contrail.js';
import { measureCommand } from '../measure-command.js';

/** An hour of this many aircraft over three receivers is about 100,000 lines. */
const AIRCRAFT = 36;

/** A usual input, one of ten times its size, and real recordings where they are at hand. */
export function inputs({ scale, seed }) {
  async function simulate(hours) {
    const fromMs = Date.UTC(2024, 5, 1, 8);
    const [from, to] = [fromMs, fromMs + hours * 3_600_000].map((timeMs) => new Date(timeMs).toISOString());
    const folder = scratchFolder();
    const flags = [`--seed=${seed}`, `--aircraft=${Math.ceil(AIRCRAFT * scale)}`, '--rate=0.3', `--out=${folder}`];
    const { ms } = await measureCommand(['simulate', `--during=${from}/${to}`, ...flags]);
    const recordings = readdirSync(folder).map((name) => ({
      receiver: basename(name, '.sbs'),
      file: join(folder, name),
    }));
    return { during: { from, to }, recordings, simulateMs: ms };
  }

  const simulated = { 'an hour': () => simulate(1), 'ten hours': () => simulate(10) };
  return existsSync(BANGLADESH.recordings[0].file) ? { ...simulated, Bangladesh: async () => BANGLADESH } : simulated;
}
