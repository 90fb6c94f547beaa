import { column } from '../fragments.js';
import { type Sql, sql, verbatim } from '../sql.js';

export const STORED_RESOLUTION = 5;

const HEX_DIGITS = '0123456789abcdef';
/** After a hex digit each for its mode and its resolution, an index has these: 7 bits of base cell, then 3 a resolution. */
const PATH_DIGITS = 13;

/**
 * A row's cell, or its ancestor at a coarser resolution. Neither store knows H3, but an ancestor's index is the same
 * text with another resolution and with the bits of the finer ones set.
 */
export function cellAt(resolution: number): Sql {
  const h3 = column('h3');
  if (resolution === STORED_RESOLUTION) return h3;
  const keptBits = 7 + 3 * resolution;
  const keptDigits = Math.floor(keptBits / 4);
  const setBits = 0xf >> (keptBits % 4);
  const withBitsSet = Array.from(HEX_DIGITS, (_, digit) => HEX_DIGITS[digit | setBits]).join('');
  const text = (value: string): Sql => verbatim(`'${value}'`);
  const cutDigit = sql`SUBSTRING(${h3}, ${verbatim(3 + keptDigits)}, 1)`;
  return sql`CONCAT(
    ${text(`8${resolution}`)},
    SUBSTRING(${h3}, 3, ${verbatim(keptDigits)}),
    SUBSTRING(${text(withBitsSet)}, STRPOS(${text(HEX_DIGITS)}, ${cutDigit}), 1),
    ${text('f'.repeat(PATH_DIGITS - keptDigits - 1))})`;
}
