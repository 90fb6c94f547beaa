const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;
const BYTE_ORDER_MARK = Buffer.from('\uFEFF');
const SPACE = 0x20;
const TAB = 0x09;

/** A stream with no line ends must not fill memory. The transform rejects a line far shorter than this. */
export const MAX_KEPT_BYTES = 64 * 1024;

/** Cuts a stream of bytes into lines, without their line ends and byte order marks. Blank lines are left out. */
export class LineSplitter {
  private rest: Buffer = Buffer.alloc(0);

  constructor(private readonly keptBytes = MAX_KEPT_BYTES) {}

  /** The lines that this chunk completes. They share its memory. */
  push(chunk: Buffer): Buffer[] {
    const lines: Buffer[] = [];
    let start = 0;
    for (let end = chunk.indexOf(LINE_FEED); end >= 0; end = chunk.indexOf(LINE_FEED, start)) {
      if (this.rest.length === 0) addLine(lines, chunk, start, Math.min(end, start + this.keptBytes));
      else {
        this.keep(chunk.subarray(start, end));
        lines.push(...this.end());
      }
      start = end + 1;
    }
    this.keep(chunk.subarray(start));
    return lines;
  }

  /** The last line, if it had no line end. */
  end(): Buffer[] {
    const lines: Buffer[] = [];
    addLine(lines, this.rest, 0, this.rest.length);
    this.rest = Buffer.alloc(0);
    return lines;
  }

  private keep(part: Buffer): void {
    if (this.rest.length >= this.keptBytes) return;
    this.rest = Buffer.concat([this.rest, part], Math.min(this.rest.length + part.length, this.keptBytes));
  }
}

function addLine(lines: Buffer[], bytes: Buffer, start: number, end: number): void {
  while (end > start && bytes[end - 1] === CARRIAGE_RETURN) end--;
  if (bytes[start] === BYTE_ORDER_MARK[0] && BYTE_ORDER_MARK.equals(bytes.subarray(start, start + 3))) start += 3;
  let first = start;
  while (first < end && (bytes[first] === SPACE || bytes[first] === TAB)) first++;
  if (first < end) lines.push(bytes.subarray(start, end));
}
