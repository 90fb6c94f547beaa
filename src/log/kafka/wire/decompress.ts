import { gunzipSync, zstdDecompressSync } from 'node:zlib';
import lz4 from 'lz4js';
import snappy from 'snappyjs';
import { ByteReader } from './byte-reader.js';

/** Producers' batches are about 1 MB before compression by default. A compressed 1 MB could expand to gigabytes. */
export const MAX_DECOMPRESSED_BYTES = 64 * 1024 * 1024;

/** By their number in a batch's attributes. */
const CODECS: readonly ((bytes: Buffer) => Uint8Array)[] = [
  (bytes) => bytes,
  (bytes) => gunzipSync(bytes, { maxOutputLength: MAX_DECOMPRESSED_BYTES }),
  unsnappy,
  decompressLz4,
  (bytes) => zstdDecompressSync(bytes, { maxOutputLength: MAX_DECOMPRESSED_BYTES }),
];

/** Java's producers cut snappy into blocks after a header that starts like this. librdkafka's send one bare block. */
const XERIAL_MAGIC = Buffer.from('\x82SNAPPY\0', 'latin1');
const XERIAL_HEADER_BYTES = 16;

// https://github.com/lz4/lz4/blob/dev/doc/lz4_Frame_format.md
const LZ4_MAGIC = 0x184d2204;
const LZ4_HEADER_BYTES = 7;
const LZ4_CONTENT_SIZE_FLAG = 0x08;
const LZ4_BLOCK_CHECKSUM_FLAG = 0x10;
const LZ4_BLOCK_SIZE_MASK = 0x7fffffff;

/** Throws if `compressed` is invalid, or expands beyond `MAX_DECOMPRESSED_BYTES`. */
export function decompress(codec: number, compressed: Buffer): Buffer {
  if (codec >= CODECS.length) throw new Error(`Unknown compression codec ${codec}`);
  const bytes = CODECS[codec](compressed);
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
}

function unsnappy(bytes: Buffer): Buffer {
  if (!XERIAL_MAGIC.equals(bytes.subarray(0, XERIAL_MAGIC.length)))
    return snappy.uncompress(bytes, MAX_DECOMPRESSED_BYTES);
  const blocks: Buffer[] = [];
  let remainingBytes = MAX_DECOMPRESSED_BYTES;
  for (const reader = new ByteReader(bytes, XERIAL_HEADER_BYTES); reader.position < bytes.length;) {
    const block = snappy.uncompress(reader.bytes(reader.int32())!, remainingBytes);
    remainingBytes -= block.length;
    blocks.push(block);
  }
  return Buffer.concat(blocks);
}

/** lz4js's own frame reader has no output limit, and expects a block's checksum before the block instead of after it. */
function decompressLz4(frame: Buffer): Buffer {
  if (frame.readUInt32LE(0) !== LZ4_MAGIC) throw new Error('Invalid LZ4 magic number');
  const flags = frame[4];
  const maxBlockBytes = 1 << (8 + 2 * ((frame[5] >> 4) & 0b111));
  let output = Buffer.alloc(0);
  let outputLength = 0;
  let position = LZ4_HEADER_BYTES + (flags & LZ4_CONTENT_SIZE_FLAG ? 8 : 0);
  for (let blockHeader; (blockHeader = frame.readUInt32LE(position)) !== 0;) {
    const block = frame.subarray(position + 4, position + 4 + (blockHeader & LZ4_BLOCK_SIZE_MASK));
    position += 4 + block.length + (flags & LZ4_BLOCK_CHECKSUM_FLAG ? 4 : 0);
    const requiredBytes = outputLength + Math.max(maxBlockBytes, block.length);
    if (requiredBytes > output.length) output = Buffer.concat([output], Math.max(requiredBytes, 2 * output.length));
    const isUncompressed = blockHeader > LZ4_BLOCK_SIZE_MASK;
    if (isUncompressed) outputLength += block.copy(output, outputLength);
    else outputLength = lz4.decompressBlock(block, output, 0, block.length, outputLength);
    if (outputLength > Math.min(requiredBytes, MAX_DECOMPRESSED_BYTES))
      throw new Error(`LZ4 output exceeds its block size or ${MAX_DECOMPRESSED_BYTES} bytes`);
  }
  return output.subarray(0, outputLength);
}
