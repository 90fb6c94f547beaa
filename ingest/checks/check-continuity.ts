import type { Message } from '../../src/model/message.js';
import type { Recall } from '../transform/recall.js';
import { NOT_APPLICABLE, PASSED, type Verdict } from './verdict.js';

/** Withholds nothing: without looking ahead there is no telling whether this position is the ghost or the last one was. */
export function checkContinuity(message: Message, recall: Recall): Verdict {
  const { latitude, longitude } = message;
  const fits = latitude === null || longitude === null ? null : recall.positionFits({ latitude, longitude }, message);
  if (fits === null) return NOT_APPLICABLE;
  message.confirmed = fits;
  return fits ? PASSED : 'The position is too far from the recent ones.';
}
