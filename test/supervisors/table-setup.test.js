import { differences } from '../../ingest/supervisors/differences.js';
import { tableSetup } from '../../ingest/supervisors/table-setup.js';
import { MESSAGES, PRESENCE } from '../../src/store/tables/tables.js';

const SETTINGS = {
  table: 'sky',
  retention: { messageDays: 7, rollUpDays: null },
  taskCount: 1,
  kafka: { topic: 'json', brokers: ['a:1', 'b:2'], tls: true, saslMechanism: 'scram-sha-512' },
};

test("a spec takes Kafka's login from Druid's environment", () => {
  expect(tableSetup(MESSAGES, SETTINGS).supervisor.spec.ioConfig.consumerProperties).toEqual({
    'bootstrap.servers': 'a:1,b:2',
    'isolation.level': 'read_committed',
    'security.protocol': 'SASL_SSL',
    'sasl.mechanism': 'SCRAM-SHA-512',
    'druid.dynamic.config.provider': { type: 'environment', variables: { 'sasl.jaas.config': 'CONTRAIL_KAFKA_JAAS' } },
  });
});

test("the messages' retention leaves the roll-ups alone", () => {
  expect(tableSetup(MESSAGES, SETTINGS).retention).toEqual({ type: 'dropBeforeByPeriod', period: 'P7D' });
  expect(tableSetup(PRESENCE, SETTINGS).retention).toBeNull();
});

describe('differences', () => {
  test('ignore the defaults that Druid fills in, and the order of named things', () => {
    const wanted = { columns: [{ name: 'a' }, { name: 'b' }], unset: null };
    expect(differences(wanted, { columns: [{ name: 'b', index: true }, { name: 'a' }], more: 1 }, 'spec')).toEqual([]);
  });

  test('name what is added, removed and changed', () => {
    const wanted = { columns: [{ name: 'a' }], tasks: 2, topic: 'json', unset: null };
    expect(differences(wanted, { columns: [{ name: 'b' }], tasks: 1, unset: 'P1D' }, 'spec')).toEqual([
      '+ spec.columns[a]',
      '- spec.columns[b]',
      '~ spec.tasks: 1 -> 2',
      '+ spec.topic: "json"',
      '- spec.unset',
    ]);
  });

  test('show no secret that was put into a spec in Druid', () => {
    const wanted = tableSetup(MESSAGES, SETTINGS);
    const actual = structuredClone(wanted);
    Object.assign(actual.supervisor.spec.ioConfig.consumerProperties, {
      'sasl.jaas.config': 'password="hunter2"',
      'sasl.mechanism': { password: 'hunter2' },
      'druid.dynamic.config.provider': {
        type: 'mapString',
        config: { a: 'hunter2' },
        variables: { 'sasl.jaas.config': 'hunter2' },
      },
    });
    const lines = differences(wanted, actual, 'setup');
    expect(lines).toHaveLength(3);
    expect(lines.join()).not.toContain('hunter2');
  });
});
