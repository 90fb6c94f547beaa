import { InvalidArgumentError, type Option } from 'commander';
import { LIMITS } from '../server/limits.js';
import { brokerList, type KafkaSettings, kafkaSettings } from './kafka-settings.js';
import { httpUrl, setting, wholeNumber } from './setting.js';

export interface BackendSettings extends KafkaSettings {
  data: string;
  storeMemory: number;
  /** Set by `serve`, not by a flag. */
  servesLiveData?: boolean;
  queryTimeout: number;
  retention?: number;
  rollUpRetention?: number;
  druid?: string;
  druidOverlord?: string;
  druidCoordinator?: string;
  druidUsername?: string;
  druidPassword?: string;
  druidCaFile?: string;
  druidKafka?: string[];
  druidConcurrency: number;
  druidTasks: number;
  table: string;
  freshness: number;
}

const days = wholeNumber(1, 36_500);

export const dataSetting = setting('--data <dir>', "the folder of the embedded store and of a server's token").default(
  './contrail-data',
);

export const backendSettings: readonly Option[] = [
  dataSetting,
  setting('--store-memory <mb>', "the embedded store's cache and working memory", wholeNumber(128, 1e6)).default(256),
  setting(
    '--query-timeout <seconds>',
    'how long an operation may take, with all its queries',
    wholeNumber(1, 3600),
  ).default(LIMITS.queryTimeoutSeconds),
  setting('--retention <days>', 'delete messages after this long (default: never)', days),
  setting('--roll-up-retention <days>', 'delete the roll-ups too, after this longer time (default: never)', days),
  ...kafkaSettings,
  setting('--druid <url>', "Druid's Router or Broker; goes with --kafka", httpUrl),
  setting('--druid-overlord <url>', "Druid's Overlord (default: --druid)", httpUrl),
  setting('--druid-coordinator <url>', "Druid's Coordinator (default: --druid-overlord)", httpUrl),
  setting('--druid-username <name>', "the user for Druid's basic authentication"),
  setting('--druid-password <password>', 'its password; prefer the variable, which other users cannot see'),
  setting('--druid-ca-file <path>', 'trust these PEM certificates for Druid'),
  setting('--druid-kafka <brokers>', 'the brokers as Druid reaches them (default: --kafka)', brokerList),
  setting('--druid-concurrency <count>', 'queries in flight to Druid', wholeNumber(1, 1000)).default(8),
  setting('--druid-tasks <count>', "each supervisor's reading tasks", wholeNumber(1, 1000)).default(1),
  setting('--table <name>', "Druid's message table, which the roll-ups are named after", tableName).default(
    'adsb-json',
  ),
  setting(
    '--freshness <seconds>',
    'refuse answers that lack messages older than this',
    wholeNumber(10, 86_400),
  ).default(30),
];

function tableName(text: string): string {
  if (/^\w[\w.-]{0,99}$/.test(text)) return text;
  throw new InvalidArgumentError('Give up to 100 letters, digits, dots, hyphens and underscores.');
}
