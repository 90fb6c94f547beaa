import type { Point } from '../geometry.js';

export interface Airport extends Point {
  icao: string;
  iata: string | null;
  name: string;
  elevationFt: number | null;
  large: boolean;
}
