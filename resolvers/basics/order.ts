import { defineEnum } from './define-enum.js';

export type Order = 'OLDEST_FIRST' | 'NEWEST_FIRST';

export const OrderEnum = defineEnum<Order>('Order', 'The direction of a list in time.', {
  OLDEST_FIRST: 'Forwards in time.',
  NEWEST_FIRST: 'Backwards in time.',
});
