import { createHash } from 'node:crypto';
import type { Period } from '../../src/model/period.js';
import { FIELD } from '../sbs/sbs-line.js';
import { coalescePeriods, CoveredPeriods } from './covered-periods.js';
import type { Imprint } from './import-destination.js';
import type { ImportPlan } from './plan-import.js';

/** One for each power of two, and one for the end. */
export const MAX_MARKS = 64;

const COMMA = 0x2c;
const TIMESTAMP_BYTES = '2024/05/01,10:00:00'.length;

export interface RecordingScan {
  /** Without the heading and a partial last line. */
  lineCount: number;
  endsMidLine: boolean;
  marks: Imprint['marks'];
  /** The lines, counted from 1, somewhere among which the recording differs from the earlier one; null if nowhere. */
  difference: [first: number, last: number] | null;
  /** The last lines of a recording that is the shorter of the two, where no mark shows whether they agree. */
  unchecked: [first: number, last: number] | null;
  /** The periods that its lines cover, accurate to a second. */
  periods: Period[];
  /** The same for the lines after the last earlier mark. */
  appendedPeriods: Period[];
}

/** Reads a complete recording once, and compares it with the marks of an earlier one as far as both go. */
export async function scanRecording(plan: ImportPlan, earlier: Imprint['marks']): Promise<RecordingScan> {
  const expected = new Map(earlier);
  const earlierCount = earlier.at(-1)?.[0] ?? 0;
  const hash = createHash('sha256');
  const getPrefixHash = () => hash.copy().digest('base64url').slice(0, 16);
  const [covered, appended] = [new CoveredPeriods(), new CoveredPeriods()];
  const clock = plan.during ? null : plan.clock(0);
  const marks: Imprint['marks'] = [];
  let difference: RecordingScan['difference'] = null;
  let endsMidLine = false;
  let lineCount = 0;
  let hashedCount = 0;
  let agreedCount = 0;
  let nextMark = 1;
  const seconds = new SecondFilter();

  for await (const { lines, ending } of plan.recording.passages(plan.headingCount)) {
    endsMidLine = ending === 'cut';
    if (endsMidLine) continue;
    lineCount += lines.length;
    // An unterminated last line may still grow, and without timestamps a changed mark would reject the grown file.
    if (ending && !clock) continue;
    let unhashed: Buffer[] = [];
    for (const line of lines) {
      if (clock && (seconds.isNewSecond(line) || hashedCount === earlierCount)) {
        const timeMs = clock(line);
        covered.add(timeMs);
        if (hashedCount >= earlierCount) appended.add(timeMs);
      }
      unhashed.push(line);
      if (++hashedCount !== nextMark && !expected.has(hashedCount)) continue;
      hash.update(Buffer.concat(unhashed));
      unhashed = [];
      if (hashedCount === nextMark) {
        marks.push([hashedCount, getPrefixHash()]);
        nextMark *= 2;
      }
      if (expected.get(hashedCount) === getPrefixHash()) agreedCount = hashedCount;
      else if (expected.has(hashedCount)) difference ??= [agreedCount + 1, hashedCount];
    }
    hash.update(Buffer.concat(unhashed));
  }
  if (hashedCount > nextMark / 2) marks.push([hashedCount, getPrefixHash()]);

  const getPeriods = (collected: CoveredPeriods) =>
    plan.during ? [plan.during] : coalescePeriods(collected.getPeriods());
  return {
    lineCount,
    endsMidLine,
    marks,
    difference,
    unchecked: lineCount < earlierCount && agreedCount < hashedCount ? [agreedCount + 1, hashedCount] : null,
    periods: getPeriods(covered),
    appendedPeriods: getPeriods(appended),
  };
}

/** Compares the bytes of consecutive lines' timestamps, which is several times faster than parsing them. */
class SecondFilter {
  #previous: Buffer = Buffer.alloc(0);
  #previousGenerated = 0;
  #previousLogged = 0;

  /** False only if both timestamps of `line` are in the same second as those of the last line that returned true. */
  isNewSecond(line: Buffer): boolean {
    const generated = skipFields(line, 0, FIELD.generated);
    const logged = skipFields(line, generated, FIELD.logged - FIELD.generated);
    if (this.#matches(line, generated, this.#previousGenerated) && this.#matches(line, logged, this.#previousLogged)) {
      return false;
    }
    // A malformed line can have timestamps but no time, so the line after it is parsed too.
    this.#previous = skipFields(line, logged, FIELD.onGround - FIELD.logged) <= line.length ? line : Buffer.alloc(0);
    [this.#previousGenerated, this.#previousLogged] = [generated, logged];
    return true;
  }

  #matches(line: Buffer, start: number, previousStart: number): boolean {
    for (let index = TIMESTAMP_BYTES - 1; index >= 0; index--) {
      if (line[start + index] !== this.#previous[previousStart + index]) return false;
    }
    return this.#previous.length > 0;
  }
}

/** The index after `fieldCount` more commas. Beyond `line.length` if there are fewer. */
function skipFields(line: Buffer, start: number, fieldCount: number): number {
  let index = start;
  while (fieldCount > 0 && index <= line.length) if (line[index++] === COMMA) fieldCount--;
  return index;
}
