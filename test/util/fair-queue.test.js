import { FairQueue } from '../../src/util/fair-queue.js';

/** `started` lists the jobs in the order in which they got a slot, and `finish` ends the oldest running job of a name. */
function createQueue(capacity, ownerLimits) {
  const queue = new FairQueue(capacity, ownerLimits);
  const [started, running] = [[], []];
  const add = (name, signal) =>
    queue.acquire(name.split('/').filter(Boolean), signal).then((release) => {
      started.push(name);
      running.push({ name, release });
    });
  const settle = () => new Promise(setImmediate);
  async function finish(name) {
    await settle();
    running
      .splice(
        running.findIndex((job) => job.name === name),
        1,
      )[0]
      .release();
    await settle();
  }
  return { queue, started, add, settle, finish };
}

test('a caller and each of its operations stay within their limits', async () => {
  const { started, add, settle } = createQueue(8);
  for (const name of ['a/x', 'a/y', 'b/x']) for (let count = 0; count < 10; count++) void add(name);
  await settle();
  expect(started).toEqual([...Array(4).fill('a/x'), 'a/y', 'a/y', 'b/x', 'b/x']);
});

test('a free slot goes to the process itself, then to the caller that holds the fewest, and in rotation', async () => {
  const { started, add, finish } = createQueue(2, []);
  for (const name of ['a', 'a', 'a', 'a', 'b', 'b', 'c', '']) void add(name);
  for (const name of ['a', '', 'b', 'c', 'a']) await finish(name);
  expect(started).toEqual(['a', 'a', '', 'b', 'c', 'b', 'a']);
});

test('a job that is aborted while it waits takes no slot', async () => {
  const { queue, started, add, finish } = createQueue(1);
  const leaving = new AbortController();
  void add('a');
  const aborted = add('b', leaving.signal);
  void add('c');
  leaving.abort(new Error('left'));
  await expect(aborted).rejects.toThrow('left');
  for (const name of ['a', 'c']) await finish(name);
  expect([started, queue.runningCount, queue.waitingCount]).toEqual([['a', 'c'], 0, 0]);
});
