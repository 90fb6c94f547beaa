import { join } from 'node:path';
import type { Destination } from '../../../ingest/delivery/destination.js';
import { logDestination } from '../../../ingest/delivery/log-destination.js';
import { serverDestination } from '../../../ingest/delivery/server-destination.js';
import { receiverHeaders } from '../../../ingest/raw-entry.js';
import { liveOutlet, recordingOutlet } from '../../../ingest/simulator/outlets/destination-outlet.js';
import { fileOutlet } from '../../../ingest/simulator/outlets/file-outlet.js';
import { type Outlet, outletPerReceiver } from '../../../ingest/simulator/outlets/outlet.js';
import { portOutlet } from '../../../ingest/simulator/outlets/port-outlet.js';
import { stdoutOutlet } from '../../../ingest/simulator/outlets/stdout-outlet.js';
import type { SimulatedReceiver } from '../../../ingest/simulator/simulated-receiver.js';
import type { RawHeader } from '../../log/raw-record.js';
import { ContrailError } from '../../model/contrail-error.js';
import { createLogger } from '../create-logger.js';
import { type KafkaSettings, openKafkaLog } from '../kafka-settings.js';

export interface OutletSettings extends KafkaSettings {
  out?: string;
  listen?: number;
  server?: string;
}

/** `source` names a past range, and is null in real time. For files and ports it prints the commands that read them. */
export async function openOutlet(
  settings: OutletSettings,
  receivers: readonly SimulatedReceiver[],
  source: string | null,
  onClosed: () => void,
): Promise<Outlet> {
  const { out, listen, server, kafka } = settings;
  if ([out, listen, server, kafka].filter((given) => given !== undefined).length > 1) {
    throw new ContrailError('BAD_USER_INPUT', 'Give only one of --out, --listen, --server and --kafka.');
  }
  const sendingTo = (open: (headers: RawHeader[]) => Destination) =>
    outletPerReceiver(receivers, (receiver) => {
      const destination = open(receiverHeaders(receiver));
      return source === null ? liveOutlet(destination) : recordingOutlet(destination, source, Date.now);
    });

  if (out !== undefined) {
    return outletPerReceiver(receivers, async (receiver) => {
      const path = join(out, `${receiver.id}.sbs`);
      const outlet = await fileOutlet(path);
      console.log(`contrail import ${shellWord(path)} --timezone UTC ${flagsOf(receiver)}`);
      return outlet;
    });
  }
  if (listen !== undefined) {
    return outletPerReceiver(receivers, async (receiver, index) => {
      const outlet = await portOutlet(listen === 0 ? 0 : listen + index);
      console.log(`contrail feed --from 127.0.0.1:${outlet.port} ${flagsOf(receiver)} --server URL`);
      return outlet;
    });
  }
  if (server) return sendingTo((headers) => serverDestination(server, process.env.CONTRAIL_TOKEN, headers));
  if (!kafka) return stdoutOutlet(onClosed);

  const log = await openKafkaLog(settings, createLogger({ logLevel: 'warn' }));
  const outlet = await sendingTo((headers) => logDestination(log, headers));
  return { ...outlet, close: () => outlet.close().finally(() => log.close()) };
}

function flagsOf({ id, location }: SimulatedReceiver): string {
  return `--receiver ${id} --location=${location.latitude},${location.longitude}`;
}

function shellWord(text: string): string {
  return /^[\w./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
