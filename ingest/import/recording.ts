import { randomUUID } from 'node:crypto';
import { type FileHandle, open, stat, unlink } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline, Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { ContrailError } from '../../src/model/contrail-error.js';
import { lineKind, TRANSMISSION_FIELD_COUNT } from '../sbs/line-kind.js';
import { SbsLine } from '../sbs/sbs-line.js';
import { LineSplitter } from '../line-splitter.js';

const CHUNK_BYTES = 256 * 1024;
const LINE_PREFIXES = ['MSG,', 'MLAT,', 'SEL,', 'ID,', 'AIR,', 'STA,', 'CLK,'];
const GZIP_MAGIC = Buffer.from([0x1f, 0x8b]);

/** Some lines of a recording. */
export interface Passage {
  lines: Buffer[];
  /** Set for a last line with no line end: 'cut' if it is only the start of an SBS line. */
  ending: 'whole' | 'cut' | null;
}

/** A file's lines, as they were when it was opened, any number of times. */
export class Recording {
  private constructor(
    readonly name: string,
    private readonly file: FileHandle,
    private readonly sizeBytes: number,
  ) {}

  /** `-` is standard input. */
  static async open(path: string): Promise<Recording> {
    const name = path === '-' ? 'standard input' : path;
    try {
      const isFile = path !== '-' && (await stat(path)).isFile();
      const file = isFile
        ? await open(path)
        : await copyAside(path === '-' ? process.stdin : (await open(path)).createReadStream());
      return new Recording(name, file, (await file.stat()).size);
    } catch (cause) {
      throw new ContrailError('BAD_USER_INPUT', `Cannot read ${name}: ${(cause as Error).message}`, { cause });
    }
  }

  /** After the first `skipCount` lines. */
  async *passages(skipCount = 0): AsyncGenerator<Passage> {
    const splitter = new LineSplitter();
    for await (const chunk of this.content()) {
      const lines = splitter.push(chunk);
      skipCount -= lines.splice(0, skipCount).length;
      yield { lines, ending: null };
    }
    for (const last of splitter.end().slice(skipCount)) {
      yield { lines: [last], ending: isPartialLine(last.toString()) ? 'cut' : 'whole' };
    }
  }

  close(): Promise<void> {
    return this.file.close();
  }

  private async *content(): AsyncGenerator<Buffer> {
    const { buffer: magic } = await this.file.read(Buffer.alloc(GZIP_MAGIC.length), { position: 0 });
    if (!magic.equals(GZIP_MAGIC)) return yield* this.chunks();
    try {
      yield* pipeline(
        Readable.from(this.chunks(), { highWaterMark: 1 }),
        createGunzip({ chunkSize: CHUNK_BYTES }),
        () => {},
      );
    } catch (cause) {
      throw new ContrailError(
        'BAD_USER_INPUT',
        `${this.name} is damaged gzip (${(cause as Error).message}). To import what is left, pipe it through gzip -dc.`,
        { cause },
      );
    }
  }

  private async *chunks(): AsyncGenerator<Buffer> {
    for (let position = 0; position < this.sizeBytes;) {
      const wanted = Buffer.allocUnsafe(Math.min(CHUNK_BYTES, this.sizeBytes - position));
      const { bytesRead } = await this.file.read(wanted, { position });
      if (bytesRead === 0) throw new ContrailError('BAD_USER_INPUT', `${this.name} became shorter while it was read.`);
      position += bytesRead;
      yield wanted.subarray(0, bytesRead);
    }
  }
}

function isPartialLine(text: string): boolean {
  const line = new SbsLine(text);
  if (!LINE_PREFIXES.some((prefix) => line.text.startsWith(prefix) || prefix.startsWith(line.text))) return false;
  // The last field is a flag, which a cut can reduce from -1 to its sign.
  return line.text.endsWith(',-') || (line.fieldCount < TRANSMISSION_FIELD_COUNT && lineKind(line) === 'malformed');
}

/** A pipe can be read only once. The copy has no name, so nothing is left of it however the process ends. */
async function copyAside(input: AsyncIterable<Buffer>): Promise<FileHandle> {
  const path = join(tmpdir(), `contrail-${randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await unlink(path);
  for await (const chunk of input) await file.appendFile(chunk);
  return file;
}
