/** Enough for the flights of 5,000 aircraft that have all been heard for hours. */
export const ROW_BOUND = {
  maxRows: 500_000,
  of: 'ten-minute summaries of aircraft',
  advice: 'Ask for the flights of fewer aircraft, or of a shorter time.',
};
