import type { Period } from '../../model/period.js';
import { join, sql } from '../sql.js';
import type { Reader } from '../store.js';

export interface Segments {
  /** The periods in which a table has a segment that no server serves. */
  unloaded: (Period & { table: string })[];
  /** The ids of the segments that only a task holds. Their rows go if it dies, and no metadata says so. */
  unpublished: Set<string>;
}

interface SegmentRow {
  id: string;
  table: string;
  start: string;
  end: string;
  published: number;
  active: number;
  available: number;
  overshadowed: number;
  compacted: number;
}

/** Reads the segments that are anything but published and served. It needs no permission beyond reading the tables. */
export async function readSegments(rows: Reader['rows'], tables: readonly string[]): Promise<Segments> {
  const segments = await rows<SegmentRow>(sql`
    SELECT segment_id AS "id", datasource AS "table", "start", "end", is_published AS "published",
      is_active AS "active", is_available AS "available", is_overshadowed AS "overshadowed",
      CASE WHEN last_compaction_state IS NULL THEN 0 ELSE 1 END AS "compacted"
    FROM sys.segments
    WHERE datasource IN (${join(tables.map((table) => sql`${table}`))})
      AND (is_published = 0 OR is_available = 0 OR is_overshadowed = 1)`);
  const chunks = Map.groupBy(segments, ({ table, start, end }) => `${table} ${start} ${end}`);
  return {
    unloaded: [...chunks.values()]
      .filter(lacksRows)
      .map(([{ table, start, end }]) => ({ table, fromMs: Date.parse(start), toMs: Date.parse(end) })),
    unpublished: new Set(segments.filter((segment) => segment.available && !segment.published).map(({ id }) => id)),
  };
}

/** Until a compaction's segments are loaded, the ones that they replace answer in full. */
function lacksRows(chunk: SegmentRow[]): boolean {
  const replaced = chunk.filter((segment) => segment.overshadowed);
  const stoodInFor = replaced.length > 0 && replaced.every((segment) => segment.available);
  return chunk.some((segment) => segment.active && !segment.available && !(segment.compacted && stoodInFor));
}
