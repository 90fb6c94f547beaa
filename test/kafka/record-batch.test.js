import * as fc from 'fast-check';
import Decoder from 'kafkajs/src/protocol/decoder.js';
import decodeWithKafkajs from 'kafkajs/src/protocol/recordBatch/v0/decoder.js';
import { BatchBuilder } from '../../src/log/kafka/wire/batch-builder.js';
import { crc32c } from '../../src/log/kafka/wire/crc32c.js';
import { decodeRecords } from '../../src/log/kafka/wire/decode-records.js';

const bytes = fc.option(fc.uint8Array({ maxLength: 200 }).map((array) => Buffer.from(array)));
// Few enough to repeat, which is what the decoder and the builder take short cuts on.
const header = fc.record({
  key: fc.constantFrom('', 'a', 'ab', 'é'),
  value: fc.constantFrom(null, Buffer.from(''), Buffer.from('a'), Buffer.from('b')),
});
const entry = fc.record({
  timestampMs: fc.integer({ min: 0, max: 2 ** 42 }),
  key: bytes,
  value: bytes,
  headers: fc.array(header, { maxLength: 3 }),
});

function batchesOf(entries, author) {
  const builder = new BatchBuilder();
  for (const one of entries) builder.add(one.timestampMs, one, one.value);
  return builder.seal(author);
}

function decode(batch, offset = 0) {
  const slices = [...decodeRecords({ bytes: batch, offset, abortedTransactions: [] })];
  return slices.flatMap(({ records }) => records);
}

const line = (value) => ({ timestampMs: 1, key: null, headers: [], value });

test('the checksum of "123456789" is the check value of CRC-32C', () => {
  expect(crc32c(Buffer.from('123456789')) >>> 0).toBe(0xe3069283);
});

test('any entries come back as they were, to us and to kafkajs', async () => {
  const property = fc.property(fc.array(entry, { minLength: 1 }), async (entries) => {
    const [{ bytes: batch }] = batchesOf(entries);
    expect(decode(batch)).toEqual(entries.map((one, offset) => ({ ...one, offset })));
    const { records } = await decodeWithKafkajs(new Decoder(batch));
    expect(records.map(({ key, value, timestamp }) => [key, value, Number(timestamp)])).toEqual(
      entries.map(({ key, value, timestampMs }) => [key, value, timestampMs]),
    );
  });
  await fc.assert(property, { seed: 1 });
});

test('batches stay under what a broker takes, and their sequence numbers run on and wrap', () => {
  const entries = Array.from({ length: 5 }, () => line('é'.repeat(100_000)));
  const batches = batchesOf(entries, { producerId: 1, producerEpoch: 0, sequence: 2 ** 31 - 3 });
  expect(batches.map(({ recordCount }) => recordCount)).toEqual([2, 2, 1]);
  expect(batches.map((batch) => batch.bytes.readInt32BE(53))).toEqual([2 ** 31 - 3, 2 ** 31 - 1, 1]);
});

test('records before the offset asked for, and a batch that the fetch cut short, are left out', () => {
  const [{ bytes: batch }] = batchesOf(['a', 'b', 'c'].map(line));
  const fetched = Buffer.concat([batch, batch.subarray(0, -1)]);
  expect(decode(fetched, 1).map(({ value }) => String(value))).toEqual(['b', 'c']);
});

test('a batch with a flipped bit is refused', () => {
  const [{ bytes: batch }] = batchesOf([line('MSG')]);
  batch[batch.length - 2] ^= 1;
  expect(() => decode(batch)).toThrow('corrupt');
});
