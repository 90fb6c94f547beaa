import type { Area } from '../model/area.js';
import type { Point } from '../model/geometry.js';
import { Grid } from './grid.js';
import type { RankSet } from './rank-set.js';

/** A city's map touches a cell or two, and a continent's about a hundred. */
const GRID = new Grid(4);
/** An item's latitude, longitude and rank. */
const STRIDE = 3;

export interface Placed {
  readonly rank: number;
  /** These two belong to the grid. */
  cell: Cell | null;
  place: number;
}

interface Cell {
  items: Placed[];
  /** Packed, they are searched without touching the items, which are scattered in memory. */
  numbers: number[];
}

/** Items by where they are. */
export class PointGrid {
  readonly #cells = Array.from({ length: GRID.cellCount }, (): Cell => ({ items: [], numbers: [] }));
  size = 0;

  /** Null takes it out. */
  move(item: Placed, point: Point | null): void {
    const cell = point && this.#cells[GRID.cellOf(point)];
    if (cell !== item.cell) {
      if (item.cell) this.#remove(item, item.cell);
      if (cell) this.#add(item, cell);
      item.cell = cell;
    }
    if (!point || !cell) return;
    cell.numbers[STRIDE * item.place] = point.latitude;
    cell.numbers[STRIDE * item.place + 1] = point.longitude;
  }

  /** To be called when an item's rank has changed. */
  rerank({ cell, place, rank }: Placed): void {
    if (cell) cell.numbers[STRIDE * place + 2] = rank;
  }

  /** Adds the ranks of the items in the area to `found`. */
  search(area: Area, found: RankSet): void {
    const { isBox } = area;
    for (const box of area.bounds) {
      const { south, west, north, east } = box;
      for (const number of GRID.cellsOver([box])) {
        const { numbers } = this.#cells[number];
        for (let at = 0; at < numbers.length; at += STRIDE) {
          const latitude = numbers[at];
          const longitude = numbers[at + 1];
          // Arithmetic, since the processor cannot guess these as branches.
          let bit = +(latitude >= south) & +(latitude <= north) & +(longitude >= west) & +(longitude <= east);
          if (!isBox && bit) bit = +area.contains({ latitude, longitude });
          found.addIf(bit, numbers[at + 2]);
        }
      }
    }
  }

  #add(item: Placed, { items, numbers }: Cell): void {
    item.place = items.push(item) - 1;
    numbers.push(NaN, NaN, item.rank);
    this.size++;
  }

  /** The cell's last item fills the hole. */
  #remove({ place }: Placed, { items, numbers }: Cell): void {
    (items[place] = items.at(-1)!).place = place;
    items.pop();
    numbers.copyWithin(STRIDE * place, STRIDE * items.length).length -= STRIDE;
    this.size--;
  }
}
