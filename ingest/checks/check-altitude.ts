import type { Message } from '../../src/model/message.js';
import { FIELD, type SbsLine } from '../sbs/sbs-line.js';
import type { Recall } from '../transform/recall.js';
import { NOT_APPLICABLE, PASSED, type Verdict } from './verdict.js';

/** Below the Dead Sea's airfield on a day of high pressure. */
const LOWEST_FT = -2500;
/** The top of Mode S's altitude code. */
const HIGHEST_FT = 126_700;
/** Only balloons and a few aircraft fly above this, while corrupt codes land there all the time. */
const USUAL_CEILING_FT = 60_000;

export function checkAltitude(line: SbsLine, message: Message, recall: Recall): Verdict {
  const height = line.height(FIELD.altitude);
  if (height === null || (height === 0 && message.onGround)) return NOT_APPLICABLE;
  if (!(height >= LOWEST_FT && height <= HIGHEST_FT)) {
    return `The altitude is not a number from ${LOWEST_FT} to ${HIGHEST_FT} ft.`;
  }
  const altitudeFt = Math.round(height) + 0;
  const geometric = line.isGeometric(FIELD.altitude);
  const fits = recall.altitudeFits(altitudeFt, geometric, message);
  if (!fits) {
    if (altitudeFt === 0) return 'Old decoders write 0 for an unknown altitude, and no recent altitude is near it.';
    if (fits === false) return 'The altitude is too far from the recent ones.';
    if (altitudeFt > USUAL_CEILING_FT) return `An altitude above ${USUAL_CEILING_FT} ft needs a recent one near it.`;
  }
  if (geometric) message.geometricAltitudeFt = altitudeFt;
  else message.altitudeFt = altitudeFt;
  return PASSED;
}
