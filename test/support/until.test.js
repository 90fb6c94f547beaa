import { once } from 'node:events';
import { createServer } from 'node:http';
import { until } from './until.js';

test('a programming error is rethrown without a retry', async () => {
  const condition = jest.fn(() => [].at(0).length);
  await expect(until(condition)).rejects.toThrow(TypeError);
  expect(condition).toHaveBeenCalledTimes(1);
});

test('any other error is retried, and is named by the timeout', async () => {
  const condition = () => Promise.reject(new Error('not ready'));
  await expect(until(condition, 'the store', 50)).rejects.toThrow('Timed out waiting for the store: not ready');
});

test("fetch's network errors are retried, although they are TypeErrors", async () => {
  const handlers = [
    (response) => response.destroy(),
    (response) => response.write('truncated', () => response.destroy()),
    (response) => response.end('complete'),
  ];
  const server = createServer((_, response) => handlers.shift()(response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  try {
    expect(await until(async () => (await fetch(`http://127.0.0.1:${server.address().port}`)).text())).toBe('complete');
  } finally {
    server.close();
  }
});
