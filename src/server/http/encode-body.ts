import type { ServerResponse } from 'node:http';

/** A character of a JavaScript string is at most this many bytes of UTF-8. */
export const BYTES_PER_CHARACTER = 3;
const LEAST_ROOM_BYTES = 64 * 1024;
/** For the answers that are on their way at one moment. */
const MAX_SPARE_BYTES = 32 * 1024 * 1024;

const spare: Buffer[] = [];
let spareBytes = 0;

/**
 * An answer's bytes, in memory that the next answer uses once this one is sent. Given the string, Node would go through
 * it three times and allocate anew, which is a fifth of a live query's time.
 */
export function encodeBody(response: ServerResponse, text: string): Buffer {
  const neededBytes = BYTES_PER_CHARACTER * text.length;
  let room = spare.pop();
  spareBytes -= room?.length ?? 0;
  if (!room || room.length < neededBytes) room = Buffer.allocUnsafeSlow(neededBytes + LEAST_ROOM_BYTES);
  response.on('finish', () => {
    if (spareBytes + room.length > MAX_SPARE_BYTES) return;
    spare.push(room);
    spareBytes += room.length;
  });
  return room.subarray(0, room.write(text));
}
