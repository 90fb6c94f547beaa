import type { RawHeader } from '../../raw-record.js';
import type { ByteReader } from './byte-reader.js';

/** A receiver sends the same headers with every line, so a record shares the objects of the one before where it can. */
export class HeadersDecoder {
  private headers: readonly RawHeader[] = [];
  private buffer: Buffer = Buffer.alloc(0);
  /** Where in `buffer` each of `headers` starts. */
  private readonly starts: number[] = [];

  decode(reader: ByteReader): readonly RawHeader[] {
    const count = reader.varint();
    let changed = count === this.headers.length ? null : this.headers.slice(0, count);
    for (let index = 0; index < count; index++) {
      const start = reader.position;
      const keyStart = reader.skip(reader.varint());
      const keyEnd = reader.position;
      const valueLength = reader.varint();
      const valueStart = reader.skip(Math.max(valueLength, 0));
      if (!this.repeats(index, reader, start)) {
        changed ??= [...this.headers];
        changed[index] = {
          key: reader.buffer.toString('utf8', keyStart, keyEnd),
          value: valueLength < 0 ? null : reader.buffer.subarray(valueStart, reader.position),
        };
      }
      this.starts[index] = start;
    }
    this.buffer = reader.buffer;
    this.headers = changed ?? this.headers;
    return this.headers;
  }

  /** The bytes hold their own lengths, so equal ones are the whole of the same header. */
  private repeats(index: number, { buffer, position: end }: ByteReader, start: number): boolean {
    if (index >= this.headers.length) return false;
    const before = this.buffer;
    for (let at = start, atBefore = this.starts[index]; at < end; at++, atBefore++) {
      if (buffer[at] !== before[atBefore]) return false;
    }
    return true;
  }
}
