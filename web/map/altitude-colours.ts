const BAND_FT = 4000;

/** Warm near the ground and cool at cruise, with grey for the ground itself and for unknown. */
export const COLOURS = [
  '#a9b4c2',
  '#ff9248',
  '#ffb638',
  '#f5dc42',
  '#b9e84a',
  '#62e37f',
  '#3fe0c0',
  '#45cdf5',
  '#62a8ff',
  '#8f90ff',
  '#c583ff',
];

export function colourOf(altitudeFt: number | null | undefined): string {
  if (altitudeFt == null) return COLOURS[0];
  return COLOURS[Math.min(COLOURS.length - 1, 1 + Math.floor(Math.max(0, altitudeFt) / BAND_FT))];
}

export const EMERGENCY_COLOUR = '#ff4d5e';
