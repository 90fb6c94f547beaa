import { deserialize, serialize } from 'node:v8';
import { forEachSlice, takeCheckpoint } from '../../util/event-loop.js';

/**
 * A list, or an object that holds lists, serialized for another thread. Cloning a long list in one message would hold
 * up the main thread, so each list is serialized in slices.
 */
export interface Packed<Value> {
  /** Everything but the lists; null if the value is itself a list. */
  rest: Partial<Value> | null;
  lists: [key: string, slices: Uint8Array[]][];
}

/** About 5 ms of the largest items, which are states with their messages. */
const SLICE_LENGTH = 200;

interface PackOptions {
  /** Can leave out what the other thread does not need. */
  mapItem?: (item: unknown) => unknown;
  onSlice?: (durationMs: number) => void;
}

export async function pack<Value extends object>(
  value: Value,
  { mapItem, onSlice }: PackOptions = {},
): Promise<Packed<Value>> {
  const packed: Packed<Value> = { rest: Array.isArray(value) ? null : { ...value }, lists: [] };
  for (const [key, member] of Object.entries(packed.rest ?? { items: value })) {
    if (!Array.isArray(member)) continue;
    const slices: Uint8Array[] = [];
    await forEachSlice(member, SLICE_LENGTH, (slice) => {
      slices.push(serialize(mapItem ? slice.map(mapItem) : slice));
      onSlice?.(takeCheckpoint());
    });
    packed.lists.push([key, slices]);
    delete packed.rest?.[key as keyof Value];
  }
  return packed;
}

export async function unpack<Value>({ rest, lists }: Packed<Value>): Promise<Value> {
  const value: Record<string, unknown> = { ...rest };
  for (const [key, slices] of lists) {
    const items: unknown[] = (value[key] = []);
    await forEachSlice(slices, 1, ([slice]) => items.push(...deserialize(slice)));
  }
  return (rest ? value : value.items) as Value;
}

export function getSlices({ lists }: Packed<unknown>): Uint8Array[] {
  return lists.flatMap(([, slices]) => slices);
}

/** For Comlink's `transfer`. */
export function getSliceBuffers(packed: Packed<unknown>): ArrayBuffer[] {
  return getSlices(packed).map(({ buffer }) => buffer as ArrayBuffer);
}
