import { Command } from 'commander';
import { createLogger, logLevelSetting, type LogSettings } from './create-logger.js';
import { type KafkaSettings, kafkaSettings, openKafkaLog } from './kafka-settings.js';
import { limitYoungGeneration } from './limit-young-generation.js';
import { addSettings } from './setting.js';
import { untilStopped } from './until-stopped.js';

const EXAMPLES = `
Processes with the same --json-topic share the raw topic's partitions, and so does contrail serve.

Examples:
  contrail transform --kafka localhost:9092
  CONTRAIL_KAFKA_PASSWORD=... contrail transform --kafka kafka.example.com:9093 \\
    --kafka-tls --kafka-sasl scram-sha-512 --kafka-username contrail`;

export function transformCommand(): Command {
  const command = new Command('transform').description('run the transform alone, to scale out');
  addSettings(command, [...kafkaSettings, logLevelSetting]);
  return command.addHelpText('after', EXAMPLES).action(async (settings: KafkaSettings & LogSettings) => {
    limitYoungGeneration();
    const stopped = untilStopped();
    const log = await openKafkaLog(settings, createLogger(settings));
    const { openTransformer } = await import('../../ingest/transform/open-transformer.js');
    await log.startTransform(openTransformer);
    await stopped;
    await log.close();
  });
}
