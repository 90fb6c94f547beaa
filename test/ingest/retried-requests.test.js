import { DuckDBInstance } from '@duckdb/node-api';
import { CREATE_REQUESTS, KEPT_REQUESTS, noteRequests } from '../../src/store/embedded-log/request-table.js';
import { positions, useEmbedded } from '../store/embedded.js';

const open = useEmbedded();

test('a single batch is stored once, within one commit and across a restart, and leaves no control value', async () => {
  const append = async ({ log }, source) =>
    (await log.append(positions(0, 2), { source, firstSequence: 0, single: true })).storedCount;
  const first = await open();
  const before = await first.log.control.list('');
  expect(await Promise.all(['a', 'a', 'b'].map((source) => append(first, source)))).toEqual([2, 0, 2]);
  expect(await first.log.control.list('')).toHaveLength(before.length);
  await first.close();

  const second = await open({ folder: first.folder });
  expect([await append(second, 'b'), await append(second, 'c')]).toEqual([0, 2]);
});

test('only the latest requests are remembered', async () => {
  const instance = await DuckDBInstance.create();
  const connection = await instance.connect();
  const known = async (...sources) => [...(await noteRequests(connection, new Set(sources)))];
  try {
    await connection.run(`${CREATE_REQUESTS}; INSERT INTO requests SELECT range, range FROM range(${KEPT_REQUESTS})`);
    expect(await known('new', 'newer')).toEqual([]);
    expect((await known('1', '2', 'new')).sort()).toEqual(['2', 'new']);
    const counted = await connection.runAndReadAll('SELECT count(*)::INTEGER FROM requests');
    expect(counted.getRows()).toEqual([[KEPT_REQUESTS]]);
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
});
