import type { Flight } from '../../model/flights/flight.js';
import type { Period } from '../../model/period.js';
import type { Sql } from '../sql.js';

/** Which flights are wanted. SQL narrows the aircraft down; only a stitched flight can be judged. */
export interface FlightSearch {
  /** They overlap this. */
  during: Period;
  addresses?: readonly string[];
  clue?: Clue;
  /** Those of `flights` that are wanted, in the same order. */
  keep(flights: Flight[]): Flight[] | Promise<Flight[]>;
}

/** Every wanted flight has a row of Presence that meets `where`, in a bucket that touches `period`. */
interface Clue {
  where: Sql;
  period: Period;
}
