import DataLoader from 'dataloader';
import type { Context } from './context.js';

/**
 * A function of one key that, within an execution, asks `batch` once for all keys that are wanted together. `batch`
 * answers in the keys' order. Keys that are objects need a `cacheKey` to be recognised as equal.
 */
export function defineLoader<Key, Value>(
  batch: (context: Context, keys: readonly Key[]) => Promise<ArrayLike<Value | Error>>,
  cacheKey?: (key: Key) => string,
): (context: Context, key: Key) => Promise<Value> {
  const loaders = new WeakMap<Context, DataLoader<Key, Value, unknown>>();
  const create = (context: Context): DataLoader<Key, Value, unknown> =>
    new DataLoader((keys) => batch(context, keys), { cacheKeyFn: cacheKey });
  return (context, key) => loaders.getOrInsertComputed(context, create).load(key);
}
