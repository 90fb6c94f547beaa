import type { Message } from '../../src/model/message.js';
import { FIELD, type SbsLine } from '../sbs/sbs-line.js';
import { isMultilaterated } from './check-shape.js';
import { NOT_APPLICABLE, PASSED, type Verdict } from './verdict.js';

export function checkCoordinates(line: SbsLine, message: Message): Verdict {
  const latitude = line.number(FIELD.latitude);
  const longitude = line.number(FIELD.longitude);
  if (latitude === null && longitude === null) return NOT_APPLICABLE;
  if (latitude === null || longitude === null) return 'The position has only one of its coordinates.';
  if (!line.isStrict && (Number.isNaN(latitude) || Number.isNaN(longitude))) {
    return 'The latitude or the longitude is not a decimal number, such as -6.27.';
  }
  if (!(Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180)) return 'The position is not on the globe.';
  if (latitude === 0 && longitude === 0) return 'The position 0,0 is what a decoder writes when it has none.';
  message.latitude = latitude;
  message.longitude = longitude;
  message.source = isMultilaterated(line) ? 'MLAT' : 'ADSB';
  return PASSED;
}
