import { secureKafka } from '../../cluster/addresses.js';
import { kafkaPipeline, numberedEntries, rawRecords } from '../support/kafka.js';
import { until } from '../support/until.js';

const { brokers, username, password, caFile } = secureKafka();
const secure = { kafka: [brokers], kafkaCaFile: caFile, kafkaUsername: username, kafkaPassword: password };

let pipeline;
beforeEach(() => (pipeline = kafkaPipeline()));
afterEach(() => pipeline.close());

test.each(['plain', 'scram-sha-256', 'scram-sha-512'])('%s logs in over TLS', async (kafkaSasl) => {
  const log = await pipeline.open({ ...secure, kafkaSasl });
  await log.append(numberedEntries(0, 10));
  expect(await rawRecords(log)).toHaveLength(10);
});

test.each(['plain', 'scram-sha-512'])(
  'a wrong password for %s is named as the problem, and is not logged',
  async (kafkaSasl) => {
    const log = await pipeline.open({ ...secure, kafkaSasl, kafkaPassword: 'a-wrong-secret' });
    await until(() => log.problems().some((problem) => problem.includes('refused the login')));
    await until(() => pipeline.logged.length > 0);
    expect(JSON.stringify([pipeline.logged, log.problems()])).not.toContain('a-wrong-secret');
  },
);

test('a certificate that is not trusted is refused', async () => {
  const log = await pipeline.open({ ...secure, kafkaSasl: 'plain', kafkaCaFile: undefined, kafkaTls: true });
  await expect(log.append(numberedEntries(0, 1))).rejects.toThrow('SELF_SIGNED_CERT');
});
