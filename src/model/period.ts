export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** From `fromMs`, up to but not including `toMs`, in milliseconds since 1970. */
export interface Period {
  fromMs: number;
  toMs: number;
}

/** Milliseconds since 1970. */
export type Clock = () => number;

export function floorTo(timeMs: number, stepMs: number): number {
  return Math.floor(timeMs / stepMs) * stepMs;
}

export function ceilTo(timeMs: number, stepMs: number): number {
  return Math.ceil(timeMs / stepMs) * stepMs;
}

/** The smallest period of whole steps that covers `period`. */
export function widenTo(period: Period, stepMs: number): Period {
  return { fromMs: floorTo(period.fromMs, stepMs), toMs: ceilTo(period.toMs, stepMs) };
}

export function isWithin(timeMs: number, period: Period): boolean {
  return timeMs >= period.fromMs && timeMs < period.toMs;
}

export function overlaps(a: Period, b: Period): boolean {
  return Math.max(a.fromMs, b.fromMs) < Math.min(a.toMs, b.toMs);
}

/** An empty period where they do not overlap. */
export function intersection(a: Period, b: Period): Period {
  const fromMs = Math.max(a.fromMs, b.fromMs);
  return { fromMs, toMs: Math.max(fromMs, Math.min(a.toMs, b.toMs)) };
}
