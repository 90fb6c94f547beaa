// The obvious transform: stock kafkajs and the sbs1 parser, at least once.
import { Kafka, logLevel, Partitioners } from 'kafkajs';
import sbs1 from 'sbs1';

/** kafkajs's time to send is quadratic in the messages for a partition. */
const SEND_COUNT = 500;

const [brokers, input, output] = process.argv.slice(2);
const kafka = new Kafka({ brokers: [brokers], logLevel: logLevel.NOTHING });
const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
const consumer = kafka.consumer({ groupId: output });
await Promise.all([producer.connect(), consumer.connect()]);
await consumer.subscribe({ topic: input, fromBeginning: true });
await consumer.run({
  async eachBatch({ batch: { partition, messages } }) {
    for (let first = 0; first < messages.length; first += SEND_COUNT) {
      const parsed = messages.slice(first, first + SEND_COUNT).map(({ key, value, headers }) => ({
        partition,
        key,
        headers,
        value: JSON.stringify(sbs1.parseSbs1Message(value.toString())),
      }));
      await producer.send({ topic: output, messages: parsed });
    }
  },
});
