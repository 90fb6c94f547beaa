import type { Message } from '../../src/model/message.js';
import { FIELD, type SbsLine } from '../sbs/sbs-line.js';
import { NOT_APPLICABLE, PASSED, type Verdict } from './verdict.js';

/** The alphabet of ICAO Annex 10, volume IV, table 3-8. Decoders print `?` or `@` for a code outside it. */
const CALLSIGN = /^[A-Za-z0-9 ]{1,8}$/;

export function checkCallsign(line: SbsLine, message: Message): Verdict {
  const callsign = line.string(FIELD.callsign).trim();
  if (callsign === '') return NOT_APPLICABLE;
  if (!CALLSIGN.test(callsign)) return 'The callsign is not up to eight letters and digits.';
  message.callsign = callsign.toUpperCase();
  return PASSED;
}
