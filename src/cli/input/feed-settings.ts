import { InvalidArgumentError, type Option } from 'commander';
import { parseHostAndPort } from '../parse-host-and-port.js';
import { setting, wholeNumber } from '../setting.js';
import { type ReceiverSettings, receiverSettings } from './receiver-settings.js';

export interface FeedSettings extends Partial<ReceiverSettings> {
  from?: { host: string; port: number };
  idleTimeout: number;
  spoolSize: number;
  data: string;
}

/** For `feed`, and for `serve`, where they are optional. Both also have `--data`. */
export function feedSettings({ required }: { required: boolean }): Option[] {
  return [
    setting('--from <host:port>', "a decoder's SBS output, usually port 30003", hostAndPort).makeOptionMandatory(
      required,
    ),
    ...receiverSettings({ required }),
    // Decoders send a heartbeat after a minute of silence.
    setting(
      '--idle-timeout <seconds>',
      'connect to --from again after this much silence',
      wholeNumber(1, 86_400),
    ).default(150),
    setting('--spool-size <mb>', 'the disk space for lines that cannot be sent yet', wholeNumber(1, 1_000_000)).default(
      1024,
    ),
  ];
}

function hostAndPort(text: string): FeedSettings['from'] {
  const address = parseHostAndPort(text);
  if (address) return address;
  throw new InvalidArgumentError('Give HOST:PORT, such as 127.0.0.1:30003.');
}
