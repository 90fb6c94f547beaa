import { type Outlet, sbsText } from './outlet.js';

/** `onClosed` is called when the reader has had enough, as `head` does. */
export function stdoutOutlet(onClosed: () => void): Outlet {
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
    onClosed();
  });
  return {
    write: (lines) => new Promise((resolve) => process.stdout.write(sbsText(lines), () => setImmediate(resolve))),
    close: async () => {},
  };
}
