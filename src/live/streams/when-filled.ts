import { setTimeout } from 'node:timers/promises';
import type { Sky } from '../sky.js';

const ASK_EVERY_MS = 100;

/** A client that reconnects to a server that has just started waits for the sky, where an error would end its stream. */
export async function whenFilled(sky: Sky, signal: AbortSignal): Promise<void> {
  // Asking leaves nothing behind when the client goes; a callback on a promise that stays pending would.
  while (!sky.isFilled) await setTimeout(ASK_EVERY_MS, undefined, { signal });
}
