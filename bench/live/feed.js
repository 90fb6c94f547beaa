// Writes the fleet's enriched records to a contestant, one a line, as the enriched topic would hold them.
import { connect } from 'node:net';
import { rawEntry, receiverHeaders } from '../../dist/ingest/raw-entry.js';
import { openTransformer } from '../../dist/ingest/transform/open-transformer.js';
import { encodeEnriched } from '../../dist/src/log/enriched-record.js';
import { fly, sbsLine } from './fleet.js';

const { fleet, port } = JSON.parse(process.argv[2]);
const socket = connect(port, '127.0.0.1');
const headers = receiverHeaders({ id: 'bench', location: { latitude: 45, longitude: 10 } });
const transformer = openTransformer(null);
const RECORD_BYTES = 2048;
const NEWLINE = 0x0a;
/**
 * Transforming every line would take half a core from the contestant. So the first line of each kind is transformed,
 * and later ones put their own values in its message.
 */
const messagesByKind = new Map();
let offset = 0;

function messageOf(report, nowMs) {
  const raw = sbsLine(report, nowMs);
  const kind = report.callsign === null;
  if (!messagesByKind.has(kind)) {
    const place = { topic: 'adsb-raw', epoch: 'bench', partition: 0, offset };
    messagesByKind.set(kind, transformer.apply(Object.assign(rawEntry(raw, headers, nowMs), place)));
  }
  return Object.assign(messagesByKind.get(kind), report, { raw, timeMs: nowMs, recordedAtMs: nowMs, offset: offset++ });
}

process.on('disconnect', () => process.exit());
fly(fleet, (reports, nowMs) => {
  const [stamp, bytes] = [Buffer.from(`${nowMs} `), Buffer.allocUnsafe(reports.length * RECORD_BYTES)];
  let length = 0;
  for (const report of reports) {
    length += stamp.copy(bytes, length);
    length += encodeEnriched(messageOf(report, nowMs)).copy(bytes, length);
    length = bytes.writeUInt8(NEWLINE, length);
  }
  socket.write(bytes.subarray(0, length));
});
