import type { Area } from '../../model/area.js';
import { cellsNear, isCellInArea } from '../../model/cells.js';
import { compareText } from '../../model/message.js';
import { type Period, widenTo } from '../../model/period.js';
import { boundedRows, type RowBound } from '../bounded-rows.js';
import { checkKept } from '../check-kept.js';
import { column, oneOf, table, within } from '../fragments.js';
import { and, sql } from '../sql.js';
import type { Reader } from '../store.js';
import { CELLS, COVERAGE_BUCKET_MS } from '../tables/tables.js';
import { cellAt, STORED_RESOLUTION } from './cell-at.js';

export interface CoverageQuestion {
  period: Period;
  resolution?: number;
  area?: Area | null;
  excludeReceiverIds?: readonly string[] | null;
  /** Keeps the cells that would be lost without these receivers. */
  onlyHeardBy?: readonly string[];
}

export interface Coverage {
  period: Period;
  cells: CoverageCell[];
}

export interface CoverageCell {
  h3: string;
  receiverCount: number;
  positionCount: number;
  minAltitudeFt: number | null;
}

/** At the finest resolution, two and a half times Europe. */
const COVERED_CELLS: RowBound = {
  maxRows: 100_000,
  of: 'cells',
  advice: 'Take a coarser "resolution" or a smaller "area", or narrow "during".',
};
/** SQL narrows an area to cells of this resolution. The whole globe has under 6,000. */
const AREA_RESOLUTION = 2;

export async function findCoverage(reader: Reader, question: CoverageQuestion): Promise<Coverage> {
  const { resolution = STORED_RESOLUTION, area, excludeReceiverIds, onlyHeardBy } = question;
  const period = widenTo(question.period, COVERAGE_BUCKET_MS);
  checkKept(reader, CELLS, period);
  const areaResolution = Math.min(resolution, AREA_RESOLUTION);
  const receiver = column('receiverId');
  const query = sql`
    SELECT cell AS "h3", COUNT(*) AS "receiverCount", SUM(positions) AS "positionCount", MIN(lowest) AS "minAltitudeFt"
    FROM (
      SELECT ${receiver}, ${cellAt(resolution)} AS cell, SUM(position_count) AS positions, MIN(min_altitude) AS lowest
      FROM ${table(CELLS, period)}
      WHERE ${and(
        within(period),
        area && oneOf(cellAt(areaResolution), cellsNear(area, areaResolution)),
        excludeReceiverIds && sql`NOT (${oneOf(receiver, excludeReceiverIds)})`,
      )}
      GROUP BY 1, 2
    ) AS heard
    GROUP BY 1
    ${onlyHeardBy ? sql`HAVING COUNT(*) FILTER (WHERE NOT (${oneOf(receiver, onlyHeardBy)})) = 0` : sql``}`;
  const rows = await boundedRows<CoverageCell>(reader, COVERED_CELLS, query);
  const cells = area ? rows.filter((cell) => isCellInArea(cell.h3, area)) : rows;
  return { period, cells: cells.sort((a, b) => compareText(a.h3, b.h3)) };
}
