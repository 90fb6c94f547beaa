import { Command } from 'commander';
import { dataSetting } from './backend-settings.js';
import { logLevelSetting } from './create-logger.js';
import { feedSettings } from './input/feed-settings.js';
import type { RunFeedSettings } from './input/run-feed.js';
import { kafkaSettings } from './kafka-settings.js';
import { addSettings, httpUrl, setting } from './setting.js';

const EXAMPLES = `
Examples:
  CONTRAIL_TOKEN=... contrail feed --from 127.0.0.1:30003 --receiver roof --server https://contrail.example.com
  contrail feed --from 127.0.0.1:30003 --receiver roof --location 53.42,-6.27 --kafka kafka.example.com:9092

While the server or Kafka is away, lines wait on disk, and then go out in order with the times they were read.`;

export function feedCommand(): Command {
  const command = new Command('feed')
    .description("follow a receiver's SBS port, and send its lines to a server or to Kafka")
    .addHelpText('after', EXAMPLES)
    .action(async (settings: RunFeedSettings) => {
      const { runFeed } = await import('./input/run-feed.js');
      await runFeed(settings);
    });
  return addSettings(command, [
    ...feedSettings({ required: true }),
    setting('--data <dir>', 'the folder for the spool').default(dataSetting.defaultValue),
    setting('--server <url>', 'send to this server, with the token in CONTRAIL_TOKEN', httpUrl).conflicts('kafka'),
    ...kafkaSettings,
    logLevelSetting,
  ]);
}
