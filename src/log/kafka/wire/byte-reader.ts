const TWO_TO_32 = 2 ** 32;

/** Reads the primitive types of Kafka's protocol. 64-bit values come as numbers, which are exact up to 2^53. */
export class ByteReader {
  constructor(
    readonly buffer: Buffer,
    public position = 0,
  ) {}

  int8(): number {
    return this.buffer.readInt8(this.skip(1));
  }

  int16(): number {
    return this.buffer.readInt16BE(this.skip(2));
  }

  int32(): number {
    return this.buffer.readInt32BE(this.skip(4));
  }

  int64(): number {
    return this.int32() * TWO_TO_32 + (this.int32() >>> 0);
  }

  unsignedVarint(): number {
    let byte = this.buffer[this.position++];
    let value = byte & 0x7f;
    for (let weight = 0x80; byte >= 0x80; weight *= 0x80) {
      byte = this.buffer[this.position++];
      value += (byte & 0x7f) * weight;
    }
    return value;
  }

  varint(): number {
    const zigzag = this.unsignedVarint();
    return zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
  }

  /** A view, not a copy. A negative length means null. */
  bytes(length: number): Buffer | null {
    return length < 0 ? null : this.buffer.subarray(this.skip(length), this.position);
  }

  compactBytes(): Buffer | null {
    return this.bytes(this.unsignedVarint() - 1);
  }

  compactString(): string {
    return this.compactBytes()?.toString() ?? '';
  }

  compactArray<Item>(readItem: () => Item): Item[] {
    return Array.from({ length: this.unsignedVarint() - 1 }, readItem);
  }

  /** An array of structures, each of which ends in tagged fields. */
  structures<Item>(readItem: () => Item): Item[] {
    return this.compactArray(() => {
      const item = readItem();
      this.skipTaggedFields();
      return item;
    });
  }

  skipTaggedFields(): void {
    for (let count = this.unsignedVarint(); count > 0; count--) {
      this.unsignedVarint();
      this.skip(this.unsignedVarint());
    }
  }

  /** Returns where the skipped bytes start. */
  skip(length: number): number {
    this.position += length;
    return this.position - length;
  }
}
