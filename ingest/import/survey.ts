import { ContrailError } from '../../src/model/contrail-error.js';
import { digest } from '../digest.js';
import { lineKind } from '../sbs/line-kind.js';
import { FIELD, SbsLine } from '../sbs/sbs-line.js';
import { wallTime } from '../time/wall-time.js';
import { isTar, nameFormat } from './name-format.js';
import type { Recording } from './recording.js';

/** What the start of a recording says of it. */
export interface Survey {
  /** A title or a header row. */
  headingCount: number;
  /** Whether the file begins with the end of a line. That is not a heading: it has index 0. */
  startsMidLine: boolean;
  /** The first stamp that can be used; null if there are no stamps. */
  firstWallMs: number | null;
  /** Names the recording by how it begins, which stays the same as it grows and however it is saved. */
  source: string;
}

/** More lines than this before the first of SBS are no heading: the file is something else. */
const MAX_HEADING_LINES = 100;
/** A stamp makes one line unique. Without stamps it takes a run of them. */
const NAMING_LINES = 20;
/** The start, the middle or the end of an SBS line. */
const PART_OF_SBS = /^(MSG|MLAT),|,\d{4}\/\d\d\/\d\d,|,,(0|-?1)$/i;
const START_OF_SBS = /^\W*(MSG|MLAT|SEL|ID|AIR|STA|CLK)\W/i;

/** Refuses a file that is not an SBS recording. Null if it is empty. */
export async function survey(recording: Recording, nowMs: number): Promise<Survey | null> {
  const heading: Buffer[] = [];
  const opening: Buffer[] = [];
  let badStamp: string | null = null;

  for await (const { lines } of recording.passages()) {
    for (const bytes of lines) {
      // A tar archive holds its files as they are, so all but their first lines would pass.
      if (heading.length + opening.length === 0 && isTar(bytes)) throw foreign(recording, [bytes]);
      const line = new SbsLine(bytes.toString());
      const kind = lineKind(line);
      if (kind === 'malformed' || kind === 'blank') {
        if (opening.length === 0 && heading.push(bytes) > MAX_HEADING_LINES) throw foreign(recording, heading);
        continue;
      }
      if (opening.length < NAMING_LINES) opening.push(bytes);
      const { wallMs, fault } = wallTime(line, nowMs);
      if (wallMs !== null) return { ...inspectHeading(heading), firstWallMs: wallMs, source: digest(bytes) };
      if (fault) badStamp ??= line.text.slice(line.start(FIELD.generated), line.end(FIELD.generated + 1));
    }
  }

  if (badStamp !== null) {
    throw new ContrailError(
      'BAD_USER_INPUT',
      `${recording.name} has no stamp that can be used: the first is ${JSON.stringify(badStamp.slice(0, 40))}, and SBS ` +
        'has 2024/05/01,10:00:00.000, from the year 2000 up to now. A spreadsheet may have rewritten the times: use the original.',
    );
  }
  if (opening.length > 0) return { ...inspectHeading(heading), firstWallMs: null, source: digest(...opening) };
  if (heading.length > 0) throw foreign(recording, heading);
  return null;
}

/** A damaged line of the recording itself is kept, to be rejected with its reason. */
function inspectHeading(lines: readonly Buffer[]): Pick<Survey, 'headingCount' | 'startsMidLine'> {
  const damaged = lines.findIndex((line) => PART_OF_SBS.test(line.toString()));
  const startsMidLine = damaged === 0 && !START_OF_SBS.test(lines[0].toString());
  return { headingCount: damaged < 0 ? lines.length : damaged, startsMidLine };
}

function foreign({ name }: Recording, lines: readonly Buffer[]): ContrailError {
  return new ContrailError('BAD_USER_INPUT', `${name} is ${nameFormat(lines)}.`);
}
