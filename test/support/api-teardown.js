import { runCommand } from './contrail.js';

export default async function stopSharedServer() {
  const { server, pipeline } = globalThis.sharedServer;
  await server.stop();
  const errors = server.stderr.split('\n').filter((line) => /"level":[56]0/.test(line));
  if (errors.length > 0) console.error(`The shared server logged:\n${errors.slice(0, 10).join('\n')}`);
  if (pipeline) await runCommand(['supervisor', 'terminate', '--yes', ...pipeline.flags]);
}
