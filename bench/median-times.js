export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export async function elapsedMs(task) {
  const startMs = performance.now();
  await task();
  return performance.now() - startMs;
}

/**
 * The median milliseconds of each task, after as many runs to warm up. They take turns, so that a warming JVM or a busy
 * moment favours none.
 */
export async function medianTimes(runs, tasks) {
  const samples = tasks.map(() => []);
  for (let run = 0; run < 2 * runs; run++) {
    for (const [index, task] of tasks.entries()) samples[index].push(await elapsedMs(task));
  }
  return samples.map((timesMs) => median(timesMs.slice(runs)));
}
