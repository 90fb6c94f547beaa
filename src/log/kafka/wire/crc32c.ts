/** Castagnoli's polynomial, reflected. Node's own crc32 uses another. */
const POLYNOMIAL = 0x82f63b78;

/** Eight tables of 256, so that eight bytes take one step ("slicing by 8"). */
const TABLE = new Int32Array(8 * 256);
for (let index = 0; index < TABLE.length; index++) {
  let crc = index < 256 ? index : TABLE[index - 256];
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? (crc >>> 1) ^ POLYNOMIAL : crc >>> 1;
  TABLE[index] = crc;
}

/** The checksum of a record batch, as a signed 32-bit integer. */
export function crc32c(bytes: Uint8Array): number {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const table = TABLE;
  let crc = -1;
  let at = 0;
  for (const last = bytes.length - 8; at <= last; at += 8) {
    const low = crc ^ view.getInt32(at, true);
    const high = view.getInt32(at + 4, true);
    crc =
      table[0x700 | (low & 0xff)] ^
      table[0x600 | ((low >>> 8) & 0xff)] ^
      table[0x500 | ((low >>> 16) & 0xff)] ^
      table[0x400 | (low >>> 24)] ^
      table[0x300 | (high & 0xff)] ^
      table[0x200 | ((high >>> 8) & 0xff)] ^
      table[0x100 | ((high >>> 16) & 0xff)] ^
      table[high >>> 24];
  }
  for (; at < bytes.length; at++) crc = table[(crc ^ bytes[at]) & 0xff] ^ (crc >>> 8);
  return ~crc;
}
