const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const ZERO = 0x30;

/** Enough for most values. One that needs more gets it. */
const VALUE_BYTES = 64;
/** `copyTo` moves whole words, and so may pass the end of what it copies by this much. */
export const WORD_BYTES = 8;

/**
 * One `,"name":value` of a JSON object, as UTF-8. Most of a message is the same as in the one before, such as its
 * receiver, its headers and its topic, so the bytes are kept until the value changes.
 */
export class JsonMember {
  length = 0;
  private value: unknown;
  private bytes: Buffer;
  private words: DataView;
  private readonly labelLength: number;

  constructor(name: string) {
    this.bytes = Buffer.from(`,"${name}":`);
    this.labelLength = this.bytes.length;
    this.words = this.resize(VALUE_BYTES);
  }

  set(value: string | number | boolean): void {
    if (value === this.value) return;
    this.value = value;
    if (typeof value === 'string') this.setText(value);
    else if (typeof value === 'number' && value >= 0 && Number.isSafeInteger(value)) this.setDigits(value);
    else this.setAscii(String(value));
  }

  /** Only a NaN could change on the way, and no eight bytes of UTF-8 are one when read as little-endian. */
  copyTo(target: DataView, start: number): void {
    const { words, length } = this;
    for (let at = 0; at < length; at += WORD_BYTES) target.setFloat64(start + at, words.getFloat64(at, true), true);
  }

  private setText(text: string): void {
    this.reserve(text.length + 2);
    const { bytes } = this;
    let at = this.labelLength;
    bytes[at++] = QUOTE;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code < 0x20 || code > 0x7e || code === QUOTE || code === BACKSLASH) return this.setEscaped(text);
      bytes[at++] = code;
    }
    bytes[at++] = QUOTE;
    this.length = at;
  }

  private setEscaped(text: string): void {
    const json = JSON.stringify(text);
    this.reserve(3 * json.length);
    this.length = this.labelLength + this.bytes.write(json, this.labelLength);
  }

  private setDigits(value: number): void {
    let end = this.labelLength + 1;
    for (let limit = 10; limit <= value; limit *= 10) end++;
    this.length = end;
    while (end > this.labelLength) {
      const tens = Math.floor(value / 10);
      this.bytes[--end] = ZERO + (value - 10 * tens);
      value = tens;
    }
  }

  private setAscii(text: string): void {
    for (let index = 0; index < text.length; index++) this.bytes[this.labelLength + index] = text.charCodeAt(index);
    this.length = this.labelLength + text.length;
  }

  private reserve(valueBytes: number): void {
    if (this.labelLength + valueBytes + WORD_BYTES > this.bytes.length) this.words = this.resize(2 * valueBytes);
  }

  private resize(valueBytes: number): DataView {
    const label = this.bytes.subarray(0, this.labelLength);
    this.bytes = Buffer.alloc(label.length + valueBytes + WORD_BYTES);
    this.bytes.set(label);
    return new DataView(this.bytes.buffer, this.bytes.byteOffset, this.bytes.length);
  }
}
