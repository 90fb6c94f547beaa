import { DuckDBInstance } from '@duckdb/node-api';
import { TableAppender } from '../../src/store/duckdb/table-appender.js';

const TEXTS = ['', 'short', 'nul \0 inside', 'longer than twelve bytes: ✈ 🛬', null];
const BYTES = [Buffer.alloc(0), Buffer.from([0xff, 0, 0xc0]), null, Buffer.alloc(40, 0x80).subarray(3)];
const WHOLES = [0, null, -1, Number.MAX_SAFE_INTEGER, 1_700_000_000_001, null, 7];
const FLAGS = [true, false, null];

const rowsFrom = (first, count) =>
  Array.from({ length: count }, (_, index) => {
    const at = first + index;
    return [at / 4, ...[TEXTS, BYTES, WHOLES, FLAGS].map((values) => values[at % values.length])];
  });

const appender = new TableAppender(
  'sample',
  ['number', 'text', 'bytes', 'number', 'number'].map((kind, at) => ({ kind, of: (row) => row[at] })),
);

let instance, connection;
beforeEach(async () => {
  instance = await DuckDBInstance.create();
  connection = await instance.connect();
  await connection.run('CREATE TABLE sample (place DOUBLE, text VARCHAR, bytes BLOB, whole BIGINT, flag TINYINT)');
});
afterEach(() => {
  connection.closeSync();
  instance.closeSync();
});

async function stored() {
  const result = await connection.runAndReadAll(
    'SELECT place, text, lower(hex(bytes)), whole::VARCHAR, flag::BOOLEAN FROM sample ORDER BY place',
  );
  return result.getRows();
}

const asStored = ([place, text, bytes, whole, flag]) => [
  place,
  text,
  bytes?.toString('hex') ?? null,
  whole?.toString() ?? null,
  flag,
];

test('stores values and nulls as given, on either side of a chunk, whatever the append before held', async () => {
  let total = 0;
  for (const count of [2049, 1, 0, 2048, 5000, 63]) {
    await appender.append(connection, rowsFrom(total, count));
    total += count;
  }
  expect(await stored()).toEqual(rowsFrom(0, total).map(asStored));
});

test('an append that fails in a late chunk leaves nothing behind for the next transaction', async () => {
  const tooLarge = [0, null, null, 1e30, null];
  await connection.run('BEGIN');
  await expect(appender.append(connection, [...rowsFrom(0, 3000), tooLarge])).rejects.toThrow('BIGINT');
  await connection.run('ROLLBACK');
  await appender.append(connection, rowsFrom(1, 2));
  expect(await stored()).toEqual(rowsFrom(1, 2).map(asStored));
});
