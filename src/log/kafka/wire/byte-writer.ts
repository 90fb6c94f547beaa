const TWO_TO_32 = 2 ** 32;
const MAX_VARINT_BYTES = 10;
const GROWTH = 1.5;

/** Writes the primitive types of Kafka's protocol into a buffer that grows. */
export class ByteWriter {
  buffer = Buffer.allocUnsafe(256);
  position = 0;

  /** A view of what has been written. */
  get written(): Buffer {
    return this.buffer.subarray(0, this.position);
  }

  int8(value: number): this {
    this.position = this.reserve(1).writeInt8(value, this.position);
    return this;
  }

  int16(value: number): this {
    this.position = this.reserve(2).writeInt16BE(value, this.position);
    return this;
  }

  int32(value: number): this {
    this.position = this.reserve(4).writeInt32BE(value, this.position);
    return this;
  }

  int64(value: number): this {
    return this.int32(Math.floor(value / TWO_TO_32)).int32(value | 0);
  }

  unsignedVarint(value: number): this {
    const buffer = this.reserve(MAX_VARINT_BYTES);
    for (; value >= 0x80; value = Math.floor(value / 0x80)) buffer[this.position++] = (value & 0x7f) | 0x80;
    buffer[this.position++] = value;
    return this;
  }

  varint(value: number): this {
    return this.unsignedVarint(zigzag(value));
  }

  bytes(value: Uint8Array): this {
    this.reserve(value.length).set(value, this.position);
    this.position += value.length;
    return this;
  }

  /** `byteLength` is that of the text as UTF-8. */
  text(value: string, byteLength: number): this {
    this.position += this.reserve(byteLength).write(value, this.position, byteLength);
    return this;
  }

  compactLength(length: number): this {
    return this.unsignedVarint(length + 1);
  }

  string(value: string): this {
    const length = Buffer.byteLength(value);
    return this.int16(length).text(value, length);
  }

  compactString(value: string | null): this {
    if (value === null) return this.compactLength(-1);
    const length = Buffer.byteLength(value);
    return this.compactLength(length).text(value, length);
  }

  /** An array of structures, each of which ends in tagged fields. */
  structures<Item>(items: readonly Item[], writeItem: (item: Item) => unknown): this {
    this.compactLength(items.length);
    for (const item of items) {
      writeItem(item);
      this.noTaggedFields();
    }
    return this;
  }

  noTaggedFields(): this {
    return this.unsignedVarint(0);
  }

  private reserve(length: number): Buffer {
    if (this.position + length > this.buffer.length) {
      const larger = Buffer.allocUnsafe(Math.ceil(GROWTH * (this.position + length)));
      larger.set(this.written);
      this.buffer = larger;
    }
    return this.buffer;
  }
}

export function varintLength(value: number): number {
  let length = 1;
  for (let rest = zigzag(value); rest >= 0x80; rest /= 0x80) length++;
  return length;
}

function zigzag(value: number): number {
  return value < 0 ? -2 * value - 1 : 2 * value;
}
