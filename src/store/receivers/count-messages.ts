import type { Period } from '../../model/period.js';
import type { Reader } from '../store.js';
import { countIntake } from './count-intake.js';

/** Exactly how many messages, of every status, these receivers sent in the period. */
export async function countMessages(
  reader: Reader,
  { period, receiverIds }: { period: Period; receiverIds: readonly string[] },
): Promise<number> {
  const intakes = await countIntake(reader, [...new Set(receiverIds)], period);
  return intakes.reduce((sum, intake) => sum + intake.messageCount, 0);
}
