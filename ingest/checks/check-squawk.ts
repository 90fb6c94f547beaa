import type { Message } from '../../src/model/message.js';
import { SQUAWK } from '../../src/model/squawk.js';
import { FIELD, type SbsLine } from '../sbs/sbs-line.js';
import { NOT_APPLICABLE, PASSED, type Verdict } from './verdict.js';

/** Hijacking, radio failure, and any other emergency. */
const EMERGENCIES = new Set(['7500', '7600', '7700']);

export function checkSquawk(line: SbsLine, message: Message): Verdict {
  if (line.isEmpty(FIELD.squawk)) return NOT_APPLICABLE;
  const text = line.string(FIELD.squawk);
  if (!SQUAWK.test(text)) return 'The squawk is not four octal digits.';
  message.squawk = text.padStart(4, '0');
  if (EMERGENCIES.has(message.squawk)) message.emergency = true;
  return PASSED;
}
