import { gzipSync, zstdCompressSync } from 'node:zlib';
import lz4 from 'lz4js';
import snappy from 'snappyjs';
import { decompress, MAX_DECOMPRESSED_BYTES } from '../../src/log/kafka/wire/decompress.js';

const CODEC_NUMBERS = { gzip: 1, snappy: 2, lz4: 3, zstd: 4 };
const LZ4_BLOCK_CHECKSUM_FLAG = 0x10;
const PART_BYTES = 1024 * 1024;

function encodeInt32(value, method) {
  const bytes = Buffer.alloc(4);
  bytes[method](value);
  return bytes;
}

/** Each returns the compressed form of `partCount` repetitions of `part`. */
const COMPRESSORS = {
  gzip: (part, partCount) => gzipSync(Buffer.alloc(part.length * partCount, part), { level: 1 }),
  zstd: (part, partCount) => zstdCompressSync(Buffer.alloc(part.length * partCount, part)),
  snappy(part, partCount) {
    const block = snappy.compress(part);
    const framed = Buffer.concat([encodeInt32(block.length, 'writeInt32BE'), block]);
    return Buffer.concat([Buffer.from('\x82SNAPPY\0\0\0\0\x01\0\0\0\x01', 'latin1'), ...Array(partCount).fill(framed)]);
  },
  lz4(part, partCount) {
    const frame = Buffer.from(lz4.compress(part));
    return Buffer.concat([frame.subarray(0, 7), ...Array(partCount).fill(frame.subarray(7, -4)), frame.subarray(-4)]);
  },
};

test.each(Object.keys(CODEC_NUMBERS))('%s output is complete up to the limit, and an error beyond it', (codec) => {
  const part = Buffer.alloc(PART_BYTES, 'MSG,3,');
  const decompressParts = (partCount) => decompress(CODEC_NUMBERS[codec], COMPRESSORS[codec](part, partCount));
  const maxPartCount = MAX_DECOMPRESSED_BYTES / PART_BYTES;
  expect(decompressParts(maxPartCount).equals(Buffer.alloc(MAX_DECOMPRESSED_BYTES, part))).toBe(true);
  expect(() => decompressParts(maxPartCount + 1)).toThrow(/larger than|too big|exceeds/);
});

test('a bare snappy block that declares more than the limit is rejected', () => {
  expect(() => decompress(CODEC_NUMBERS.snappy, Buffer.from([0xff, 0xff, 0xff, 0xff, 0x07]))).toThrow('too big');
});

test('the checksum after each LZ4 block is skipped', () => {
  const text = Buffer.alloc(1000, 'MSG,3,');
  const frame = Buffer.from(lz4.compress(text));
  frame[4] |= LZ4_BLOCK_CHECKSUM_FLAG;
  const checksum = encodeInt32(0x12345678, 'writeInt32LE');
  const uncompressedBlock = [encodeInt32(0x80000003, 'writeUInt32LE'), Buffer.from('end'), checksum];
  const withChecksums = Buffer.concat([frame.subarray(0, -4), checksum, ...uncompressedBlock, frame.subarray(-4)]);
  expect(String(decompress(CODEC_NUMBERS.lz4, withChecksums))).toBe(`${text}end`);
});
