import { opaque } from '../basics/opaque.js';

/** An address and an instant. It stands for whichever flight holds that instant when it is looked up. */
export const FLIGHT_ID = opaque('flight id', ['string', 'integer']);
