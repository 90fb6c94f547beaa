/** A check's place in this list is its bit in stored messages: only ever append. */
export const CHECKS = [
  'SHAPE',
  'TIME',
  'ADDRESS',
  'CALLSIGN',
  'SQUAWK',
  'ALTITUDE',
  'VELOCITY',
  'COORDINATES',
  'CONTINUITY',
] as const;

export type Check = (typeof CHECKS)[number];

export function checkBit(check: Check): number {
  return 1 << CHECKS.indexOf(check);
}

export function checksIn(bits: number): Check[] {
  return CHECKS.filter((check) => bits & checkBit(check));
}
