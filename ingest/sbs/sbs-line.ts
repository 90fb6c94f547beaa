/** Where each value stands in a BaseStation line. A date is followed by its time of day. */
export const FIELD = {
  kind: 0,
  transmissionType: 1,
  address: 4,
  generated: 6,
  logged: 8,
  callsign: 10,
  altitude: 11,
  groundSpeed: 12,
  track: 13,
  latitude: 14,
  longitude: 15,
  verticalRate: 16,
  squawk: 17,
  alert: 18,
  emergency: 19,
  spi: 20,
  onGround: 21,
} as const;

const SPACE = 0x20;
const NO_BREAK_SPACE = 0xa0;
const COMMA = 0x2c;
const MINUS = 0x2d;
const PLUS = 0x2b;
const POINT = 0x2e;
const ZERO = 0x30;
const GEOMETRIC_MARK = 0x48;
const LOWERCASE_GEOMETRIC_MARK = 0x68;
/** Up to here the digits are an exact integer, and one division gives the nearest double. */
const EXACT_DIGITS = 15;
const EXPONENT_NOTATION = /^[+-]?(\d+(\.\d*)?|\.\d+)e[+-]?\d{1,2}$/i;

/** A line cut at its commas. Most fields of most lines are empty, so none is copied until it is asked for. */
export class SbsLine {
  /** The line with its kind in uppercase and no whitespace around its fields, unless `isStrict`. */
  readonly text: string;
  private readonly starts = [0];

  /** `isStrict` selects the syntax of transform version 1: no lowercase kind or mark, no padding and no exponents. */
  constructor(
    raw: string,
    readonly isStrict = false,
  ) {
    // Also drops a byte order mark, and the carriage return that kcat leaves.
    this.text = raw.trim();
    const mayHaveWhitespace = this.indexFields();
    if (isStrict || (!mayHaveWhitespace && this.text.startsWith('MSG,'))) return;
    const fields = this.text.split(',').map((field) => field.trim());
    fields[FIELD.kind] = fields[FIELD.kind].toUpperCase();
    this.text = fields.join(',');
    this.starts = [0];
    this.indexFields();
  }

  get fieldCount(): number {
    return this.starts.length - 1;
  }

  start(field: number): number {
    return this.starts[field];
  }

  end(field: number): number {
    return this.starts[field + 1] - 1;
  }

  isEmpty(field: number): boolean {
    return this.start(field) === this.end(field);
  }

  string(field: number): string {
    return this.text.slice(this.start(field), this.end(field));
  }

  /** Null if the field is empty, NaN if it is not a decimal number, with or without an exponent. */
  number(field: number): number | null {
    return this.isEmpty(field) ? null : this.decimal(this.start(field), this.end(field));
  }

  /** Whether the field ends in the `H` that marks a value as coming from GNSS, not from air pressure. */
  isGeometric(field: number): boolean {
    const code = this.text.charCodeAt(this.end(field) - 1);
    return code === GEOMETRIC_MARK || (code === LOWERCASE_GEOMETRIC_MARK && !this.isStrict);
  }

  /** As `number`, for a field that may end in that mark. */
  height(field: number): number | null {
    return this.isGeometric(field) ? this.decimal(this.start(field), this.end(field) - 1) : this.number(field);
  }

  /** Fills `starts`. Returns whether `text` has a character that may be whitespace, which the same pass can tell. */
  private indexFields(): boolean {
    const { text, starts } = this;
    let mayHaveWhitespace = false;
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      if (code === COMMA) starts.push(index + 1);
      else if (code <= SPACE || code >= NO_BREAK_SPACE) mayHaveWhitespace = true;
    }
    starts.push(text.length + 1);
    return mayHaveWhitespace;
  }

  private parseExponentNotation(start: number, end: number): number {
    const text = this.text.slice(start, end);
    return !this.isStrict && EXPONENT_NOTATION.test(text) ? Number(text) + 0 : NaN;
  }

  private decimal(start: number, end: number): number {
    const sign = this.text.charCodeAt(start);
    let whole = 0;
    let digitCount = 0;
    let scale = 0;
    for (let at = sign === MINUS || sign === PLUS ? start + 1 : start; at < end; at++) {
      const code = this.text.charCodeAt(at);
      if (code >= ZERO && code <= ZERO + 9) {
        whole = whole * 10 + code - ZERO;
        digitCount++;
        scale *= 10;
      } else if (code === POINT && scale === 0) scale = 1;
      else return this.parseExponentNotation(start, end);
    }
    if (digitCount === 0) return NaN;
    if (digitCount > EXACT_DIGITS) return Number(this.text.slice(start, end)) + 0;
    // Subtracting from 0 never gives -0, which JSON could not carry.
    return (sign === MINUS ? 0 - whole : whole) / (scale || 1);
  }
}
