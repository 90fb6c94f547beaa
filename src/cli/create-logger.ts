import { destination, type Logger, pino } from 'pino';
import { setting } from './setting.js';

export interface LogSettings {
  logLevel: string;
}

export const logLevelSetting = setting('--log-level <level>', 'the least severe log line to write')
  .choices(['debug', 'info', 'warn', 'error', 'silent'])
  .default('info');

/** JSON lines on standard error, which leaves standard output to a command's result. */
export function createLogger({ logLevel }: LogSettings): Logger {
  return pino({ level: logLevel, base: { pid: process.pid } }, destination(process.stderr.fd));
}
