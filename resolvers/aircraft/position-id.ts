import { isWithin } from '../../src/model/period.js';
import type { Position } from '../../src/model/report.js';
import { ALL_TIME } from '../../src/store/fragments.js';
import { badArgument } from '../basics/bad-argument.js';
import { opaque } from '../basics/opaque.js';

export type PositionIdentity = Pick<Position, 'address' | 'timeMs' | 'tieRank' | 'excludedReceiverIds'>;

const KIND = 'position id';
const whole = opaque(KIND, ['string', 'integer', 'integer']);
/** Follows the id once for each excluded receiver, after a dot. */
const exclusion = opaque(KIND, ['string']);

export function positionId({ address, timeMs, tieRank, excludedReceiverIds }: PositionIdentity): string {
  let id = whole.encode(address, timeMs, tieRank);
  for (const receiverId of excludedReceiverIds) id += `.${exclusion.encode(receiverId)}`;
  return id;
}

export function parsePositionId(id: string): PositionIdentity {
  const [head, ...exclusions] = id.split('.');
  const [address, timeMs, tieRank] = whole.decode(head, 'id');
  if (!isWithin(timeMs, ALL_TIME)) throw badArgument('id', `is not a ${KIND} that this API gave out`);
  return { address, timeMs, tieRank, excludedReceiverIds: exclusions.map((text) => exclusion.decode(text, 'id')[0]) };
}

/** Such an id is for auditors only: by forging one, a viewer could test whether a receiver exists and what it hears. */
export function holdsReceivers(id: string): boolean {
  return id.includes('.');
}
