import { HOUR_MS, MINUTE_MS } from '../../src/model/period.js';

export const WESTMOST_OFFSET_MS = -12 * HOUR_MS;
export const EASTMOST_OFFSET_MS = 14 * HOUR_MS;

/** What `date +%Z` prints, by hours east of UTC. CST, CDT, IST and PST are left out: each has several meanings. */
const ABBREVIATIONS: readonly [hours: number, names: string][] = [
  [-11, 'SST'],
  [-10, 'HST'],
  [-9, 'AKST HDT'],
  [-8, 'AKDT'],
  [-7, 'MST PDT'],
  [-6, 'MDT'],
  [-5, 'EST'],
  [-4, 'AST EDT'],
  [-3.5, 'NST'],
  [-3, 'ADT'],
  [-2.5, 'NDT'],
  [0, 'UTC GMT WET Z'],
  [1, 'BST CET MET WAT WEST'],
  [2, 'CAT CEST EET MEST SAST'],
  [3, 'EAT EEST IDT MSK'],
  [5, 'PKT'],
  [7, 'WIB'],
  [8, 'AWST HKT WITA'],
  [9, 'JST KST WIT'],
  [9.5, 'ACST'],
  [10, 'AEST CHST'],
  [10.5, 'ACDT'],
  [11, 'AEDT'],
  [12, 'NZST'],
  [13, 'NZDT'],
];
const NAMED = new Map(
  ABBREVIATIONS.flatMap(([hours, names]) => names.split(' ').map((name) => [name, hours * HOUR_MS])),
);
const NUMERIC = /^(?:UTC)?([+-])(\d\d?)(?::?([0-5]\d))?$/;

/** The one offset from UTC that a name such as `JST`, `+04` or `+05:45` stands for; null if there is not just one. */
export function zoneOffsetMs(name: string): number | null {
  const text = name.trim().toUpperCase();
  const numeric = NUMERIC.exec(text);
  if (!numeric) return NAMED.get(text) ?? null;
  const [, sign, hours, minutes = '0'] = numeric;
  const sizeMs = Number(hours) * HOUR_MS + Number(minutes) * MINUTE_MS;
  const offsetMs = sign === '-' ? 0 - sizeMs : sizeMs;
  return offsetMs >= WESTMOST_OFFSET_MS && offsetMs <= EASTMOST_OFFSET_MS ? offsetMs : null;
}
