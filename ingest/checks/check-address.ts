import type { Message } from '../../src/model/message.js';
import { FIELD, type SbsLine } from '../sbs/sbs-line.js';
import { NOT_APPLICABLE, PASSED, type Verdict } from './verdict.js';

const CANONICAL = /^~?[0-9A-F]{6}$/;
/** Some decoders drop leading zeros, and some print the bit that marks a non-ICAO address as a seventh digit. */
const SPELLED = /^(~|1(?=.{6}$))?([0-9A-F]{1,6})$/;
/** What old decoders send to keep a quiet connection open. */
const HEARTBEAT = '000000';

export function checkAddress(line: SbsLine, message: Message): Verdict {
  const text = line.string(FIELD.address);
  const address = CANONICAL.test(text) ? text : respell(text);
  if (address === null) return 'The address is not six hex digits.';
  if (address === HEARTBEAT) return NOT_APPLICABLE;
  message.address = address;
  return PASSED;
}

function respell(text: string): string | null {
  const match = SPELLED.exec(text.trim().toUpperCase());
  return match && (match[1] ? '~' : '') + match[2].padStart(6, '0');
}
