export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;

export function iso(timeMs: number): string {
  return new Date(timeMs).toISOString();
}

export function amount(value: number | null | undefined, unit = ''): string {
  return value == null ? '–' : `${Math.round(value).toLocaleString('en')}${unit}`;
}

export function timeOfDay(time: string): string {
  return time.slice(11, 19);
}

/** `CLOCK_OFF` as "Clock off". */
export function words(enumValue: string): string {
  return enumValue[0] + enumValue.slice(1).toLowerCase().replaceAll('_', ' ');
}
