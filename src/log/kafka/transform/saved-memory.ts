import { promisify } from 'node:util';
import { gunzip, gzip } from 'node:zlib';
import type { ControlTopic } from '../control-topic.js';

/** A transformer's memory when it had seen the records before `offset`. */
export interface Memory {
  offset: number;
  text: string;
}

interface Part {
  epochs: string;
  offset: number;
  index: number;
  count: number;
  /** Base64, of a slice of the gzipped text. */
  data: string;
}

/** Leaves a part well under the size of record that a broker takes. */
const PART_BYTES = 256 * 1024;

/**
 * One partition's memory in the control topic. It needs no transaction: the memory at an offset is a function of the
 * log, so whoever saves it saves the same. Older ones are removed only after the new one is whole.
 */
export class SavedMemory {
  private readonly prefix: string;

  constructor(
    private readonly control: ControlTopic,
    private readonly epochs: string,
    partition: number,
  ) {
    this.prefix = `transform/memory/${partition}/`;
  }

  /** The newest whole one that is not beyond `maxOffset`. */
  async load(maxOffset: number): Promise<Memory | null> {
    const parts = (await this.control.list<Part>(this.prefix))
      .map(([, part]) => part)
      .filter(({ epochs, offset }) => epochs === this.epochs && offset <= maxOffset)
      .sort((a, b) => b.offset - a.offset || a.index - b.index);
    for (const { offset, count } of parts) {
      const slices = parts.filter((part) => part.offset === offset).map(({ data }) => Buffer.from(data, 'base64'));
      if (slices.length === count) return { offset, text: String(await promisify(gunzip)(Buffer.concat(slices))) };
    }
    return null;
  }

  async save({ offset, text }: Memory): Promise<void> {
    const { epochs } = this;
    const bytes = await promisify(gzip)(text, { level: 1 });
    const count = Math.ceil(bytes.length / PART_BYTES);
    const parts = Array.from({ length: count }, (_, index) => {
      const data = bytes.toString('base64', index * PART_BYTES, (index + 1) * PART_BYTES);
      return [`${this.prefix}${epochs}/${offset}/${index}`, { epochs, offset, index, count, data }] as const;
    });
    const older = (await this.control.list<Part>(this.prefix)).filter(
      ([, part]) => part.epochs !== epochs || part.offset < offset,
    );
    await this.control.setAll([...parts, ...older.map(([key]) => [key, null] as const)]);
  }
}
