import { type Retention, retentionDays } from '../../src/store/retention.js';
import type { Table } from '../../src/store/tables/table.js';
import { MESSAGES, tableName } from '../../src/store/tables/tables.js';
import { dataSchema } from './data-schema.js';

/** The variable, in the environment of Druid's Overlord and tasks, that holds their login to Kafka. */
const JAAS_VARIABLE = 'CONTRAIL_KAFKA_JAAS';
export const DROP_RULE = 'dropBeforeByPeriod';

export interface SupervisorSettings {
  /** The message table. */
  table: string;
  retention: Retention;
  taskCount: number;
  /** The enriched topic, as Druid reaches it. */
  kafka: {
    topic: string;
    brokers: readonly string[];
    tls: boolean;
    /** PEM. Certificates are no secret. */
    ca?: string;
    saslMechanism?: string;
  };
}

/** All that Druid is told about one table. Values have the form in which Druid gives them back, and null means unset. */
export interface TableSetup {
  supervisor: object | null;
  compaction: object | null;
  /** The rule that drops old segments. The table's other rules are its operator's. */
  retention: object | null;
}

export function tableSetup(table: Table, settings: SupervisorSettings): TableSetup {
  const dataSource = tableName(table, settings.table);
  const days = retentionDays(table, settings.retention);
  return {
    supervisor: {
      type: 'kafka',
      spec: {
        dataSchema: dataSchema(table, dataSource),
        ioConfig: ioConfig(table, settings),
        tuningConfig: {
          type: 'kafka',
          // Merging a segment takes memory for each of its spills. At Druid's five million, a small Indexer runs out.
          maxRowsPerSegment: 1_000_000,
          logParseExceptions: true,
          maxSavedParseExceptions: 10,
          // It skips records, so it is left to an operator.
          resetOffsetAutomatically: false,
        },
      },
      // Without this, compaction never gets a time chunk that a task still holds.
      context: { useConcurrentLocks: true },
    },
    compaction: {
      dataSource,
      // Counted from the newest segment, which a fast clock can put into tomorrow. A roll-up's month is small.
      skipOffsetFromLatest: table === MESSAGES ? 'P2D' : 'PT0S',
      taskContext: { useConcurrentLocks: true },
    },
    retention: days === null ? null : { type: DROP_RULE, period: `P${days}D` },
  };
}

function ioConfig(table: Table, { kafka, taskCount }: SupervisorSettings): object {
  return {
    topic: kafka.topic,
    consumerProperties: consumerProperties(kafka),
    inputFormat: {
      type: 'kafka',
      valueFormat: { type: 'json' },
      headerFormat: table === MESSAGES ? { type: 'string' } : null,
    },
    useEarliestOffset: true,
    taskCount,
    taskDuration: 'PT3600S',
    // How soon a failed task is replaced, and an added partition read: well within the freshness bound.
    period: 'PT5S',
    startDelay: 'PT0S',
    // Recordings of any date are imported.
    lateMessageRejectionPeriod: null,
    lateMessageRejectionStartDateTime: null,
    earlyMessageRejectionPeriod: null,
  };
}

function consumerProperties({ brokers, tls, ca, saslMechanism }: SupervisorSettings['kafka']): object {
  return {
    'bootstrap.servers': brokers.join(),
    'isolation.level': 'read_committed',
    'security.protocol': `${saslMechanism ? 'SASL_' : ''}${tls ? 'SSL' : 'PLAINTEXT'}`,
    ...(ca && { 'ssl.truststore.type': 'PEM', 'ssl.truststore.certificates': ca }),
    ...(saslMechanism && {
      'sasl.mechanism': saslMechanism.toUpperCase(),
      // Druid gives a stored spec to whoever asks, so the password stays in its environment.
      'druid.dynamic.config.provider': { type: 'environment', variables: { 'sasl.jaas.config': JAAS_VARIABLE } },
    }),
  };
}
