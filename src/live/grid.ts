import type { Box } from '../model/area.js';
import type { Point } from '../model/geometry.js';

/** The globe cut into numbered cells of equal degrees. */
export class Grid {
  readonly cellCount: number;
  readonly #columns: number;

  constructor(private readonly stepDeg: number) {
    // 180° east has a column of its own, as the pole has a row.
    this.#columns = 360 / stepDeg + 1;
    this.cellCount = this.#columns * (180 / stepDeg + 1);
  }

  cellOf({ latitude, longitude }: Point): number {
    return Math.floor((latitude + 90) / this.stepDeg) * this.#columns + this.#column(longitude);
  }

  /** Each once. */
  cellsOver(bounds: readonly Box[]): number[] {
    const cells: number[] = [];
    for (const { south, west, north, east } of bounds) {
      const width = this.#column(east) - this.#column(west);
      const last = this.cellOf({ latitude: north, longitude: west });
      for (let first = this.cellOf({ latitude: south, longitude: west }); first <= last; first += this.#columns) {
        for (let cell = first; cell <= first + width; cell++) cells.push(cell);
      }
    }
    return bounds.length > 1 ? [...new Set(cells)] : cells;
  }

  #column(longitude: number): number {
    return Math.floor((longitude + 180) / this.stepDeg);
  }
}
