import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { CLI, OPERATOR_TOKEN } from '../test/support/contrail.js';

const REPORT_USAGE =
  'data:text/javascript,process.on("exit",()=>console.error("\\n"+JSON.stringify(process.resourceUsage())))';

/** A whole `contrail` command, from its start to its exit. What it prints is thrown away. */
export async function measureCommand(args) {
  const startMs = performance.now();
  const child = spawn(process.execPath, ['--import', REPORT_USAGE, CLI, ...args], {
    env: { ...process.env, CONTRAIL_TOKEN: OPERATOR_TOKEN },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, 'close')]);
  const ms = performance.now() - startMs;
  if (status !== 0) throw new Error(`contrail ${args.join(' ')} failed: ${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(stderr.trim().split('\n').at(-1));
  return { ms, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMb: maxRSS / 1024 };
}
