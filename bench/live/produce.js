// Sends the fleet's lines to a raw topic, with the client that `contrail feed` uses. Stock kafkajs takes a quarter of a core.
import pino from 'pino';
import { rawEntry, receiverHeaders } from '../../dist/ingest/raw-entry.js';
import { openKafkaLog } from '../../dist/src/cli/kafka-settings.js';
import { fly, sbsLine } from './fleet.js';

const { broker, topics, fleet } = JSON.parse(process.argv[2]);
const headers = receiverHeaders({ id: 'bench', location: { latitude: 45, longitude: 10 } });
const names = Object.fromEntries(Object.entries(topics).map(([role, topic]) => [`${role}Topic`, topic]));
const log = await openKafkaLog({ kafka: [broker], ...names }, pino({ level: 'warn' }, process.stderr));

process.on('disconnect', () => process.exit());
fly(fleet, (reports, nowMs) => {
  // A failure is left unhandled, and so ends the run.
  void log.append(reports.map((report) => rawEntry(sbsLine(report, nowMs), headers, nowMs)));
});
