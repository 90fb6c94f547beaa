import { clockOff } from './clock-off.js';
import type { Evidence, Rule } from './evidence.js';
import { manyRejects } from './many-rejects.js';
import { noLocation } from './no-location.js';
import { placeholderId } from './placeholder-id.js';
import { sharedId } from './shared-id.js';
import { wrongLocation } from './wrong-location.js';

const RULES = {
  CLOCK_OFF: clockOff,
  NO_LOCATION: noLocation,
  WRONG_LOCATION: wrongLocation,
  SHARED_ID: sharedId,
  PLACEHOLDER_ID: placeholderId,
  MANY_REJECTS: manyRejects,
} satisfies Record<string, Rule>;

export type DiagnosisCode = keyof typeof RULES;

export interface Diagnosis {
  code: DiagnosisCode;
  detail: string;
}

export function diagnose(evidence: Evidence): Diagnosis[] {
  return (Object.keys(RULES) as DiagnosisCode[]).flatMap((code) => {
    const detail = RULES[code](evidence);
    return detail === null ? [] : { code, detail };
  });
}
