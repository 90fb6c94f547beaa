import { differences } from './differences.js';
import type { Overlord } from './overlord.js';
import type { TableSetup } from './table-setup.js';

export interface SupervisorStatus {
  /** Its table's name. */
  id: string;
  /** Druid's detailed state, or MISSING. */
  state: string;
  healthy: boolean;
  suspended: boolean;
  /** The topic that it reads in fact. */
  topic: string | null;
  lagRecords: number | null;
  parseErrorCount: number | null;
  drift: string[];
  recentErrors: string[];
}

export const MISSING = 'MISSING';

export async function supervisorStatus(overlord: Overlord, id: string, wanted: TableSetup): Promise<SupervisorStatus> {
  const [actual, report, parseErrorCount] = await Promise.all([
    overlord.setup(id),
    overlord.status(id),
    overlord.parseErrorCount(id),
  ]);
  const lags = Object.values(report?.minimumLag ?? {});
  return {
    id,
    state: report?.detailedState ?? MISSING,
    // A supervisor that is ahead of its topic skips records, and Druid calls it healthy.
    healthy: Boolean(report?.healthy) && lags.every((lag) => lag >= 0),
    suspended: report?.suspended ?? false,
    topic: actual.supervisor?.spec.ioConfig.topic ?? null,
    // The marker that ends each partition's last transaction takes an offset, and is never read.
    lagRecords: lags.length > 0 ? lags.reduce((sum, lag) => sum + Math.max(0, lag - 1), 0) : null,
    parseErrorCount,
    drift: Object.values(driftOf(wanted, actual)).flat(),
    recentErrors: (report?.recentErrors ?? []).map(
      (error) => `${error.timestamp} ${error.message ?? error.exceptionClass}`,
    ),
  };
}

export function driftOf(wanted: TableSetup, actual: TableSetup): Record<keyof TableSetup, string[]> {
  const of = (part: keyof TableSetup): string[] => differences(wanted[part], actual[part], part);
  return { supervisor: of('supervisor'), compaction: of('compaction'), retention: of('retention') };
}
