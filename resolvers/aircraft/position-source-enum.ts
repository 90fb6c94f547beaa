import type { PositionSource } from '../../src/model/message.js';
import { defineEnum } from '../basics/define-enum.js';

export const PositionSourceEnum = defineEnum<PositionSource>('PositionSource', 'How a position was found.', {
  ADSB: 'The aircraft broadcast it.',
  MLAT: 'Receivers multilaterated it, which is less exact.',
});
