import type { Point } from '../../geometry.js';

/** As `--location` takes it, with no more than `decimals`. */
export function formatPoint({ latitude, longitude }: Point, decimals = 5): string {
  return [latitude, longitude].map((degrees) => Number(degrees.toFixed(decimals))).join(',');
}
