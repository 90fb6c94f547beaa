import type { DuckDBConnection } from '@duckdb/node-api';
import { mergeRanges, missingFrom, type SequenceRanges } from '../../log/sequence-ranges.js';
import type { Origin, RawEntry } from '../../log/raw-record.js';
import { readControl } from './control-table.js';
import type { RawRow } from './raw-table.js';
import { noteRequests } from './request-table.js';

export interface Append {
  entries: readonly RawEntry[];
  origin?: Origin;
}

export interface Numbered {
  /** For each append, the entries that the log lacks. */
  rows: RawRow[][];
  /** To be written to the control table with them. */
  origins: Map<string, unknown>;
}

/** Gives offsets to the entries that are new. */
export async function numberEntries(
  connection: DuckDBConnection,
  appends: readonly Append[],
  nextOffset: number,
): Promise<Numbered> {
  const given = appends.flatMap(({ origin }) => origin ?? []);
  const keys = new Set(given.filter(({ single }) => !single).map(originKey));
  const origins = await readControl<SequenceRanges>(connection, [...keys]);
  const singles = new Set(given.filter(({ single }) => single).map(({ source }) => source));
  const requests = await noteRequests(connection, singles);

  const rows = appends.map(({ entries, origin }) => {
    if (origin?.single && requests.has(origin.source)) return [];
    const { source = null, firstSequence = 0 } = origin ?? {};
    const end = firstSequence + entries.length;
    const stored = (origin && origins.get(originKey(origin))) ?? [];
    if (origin?.single) requests.add(origin.source);
    else if (origin) origins.set(originKey(origin), mergeRanges([...stored, [firstSequence, end]]));
    return Array.from(missingFrom(stored, firstSequence, end), (sequence) => {
      return { entry: entries[sequence - firstSequence], offset: nextOffset++, source, sequence };
    });
  });
  return { rows, origins };
}

function originKey({ source }: Origin): string {
  return `origin/${source}`;
}
