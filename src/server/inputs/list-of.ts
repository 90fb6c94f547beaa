import { INVALID, type Read } from './object-reader.js';

/** Reads a list's items up to the first bad one. One that is not given is null. */
export function listOf<Item>(items: readonly Item[], allowsNull: boolean, read: Read<Item>): unknown {
  const values: unknown[] = [];
  for (const item of items) {
    const value = read(item) ?? null;
    if (value === INVALID || (value === null && !allowsNull)) return INVALID;
    values.push(value);
  }
  return values;
}
