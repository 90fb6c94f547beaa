import { GraphQLError, locatedError } from 'graphql';
import type { StreamContext } from '../../../resolvers/context.js';
import type { PulledStream } from '../../live/streams/pulled-stream.js';
import type { Operation } from './operation.js';
import { planFor } from './plan-for.js';
import { type PlannedField, sharingKeyOf } from './plan.js';

export interface Subscription {
  /** Pulled no faster than the reader reads. Its `return` ends it at once, even while a pull waits. */
  events: PulledStream<object>;
  /** Whether a reader that falls behind is given the newest event, and loses nothing by it. */
  skipsAhead: boolean;
  /** Equal for all subscriptions that make the same answer of the same event; null if an answer needs more. */
  sharingKey: string | null;
  /** The plan for each event. */
  fields: readonly PlannedField[];
}

export function planSubscription(operation: Operation): PlannedField[] {
  const fields = planFor(operation);
  if (fields.length === 0) {
    throw new GraphQLError('A subscription needs one field.', { extensions: { code: 'BAD_USER_INPUT' } });
  }
  // Each of our subscriptions resolves to its event, and type-graphql would convert the arguments anew to learn that.
  fields[0].resolve = (event) => event;
  return fields;
}

/** Opens a subscription's stream, or throws. The operation is planned once, for all its events. */
export async function subscribeOperation(operation: Operation, context: StreamContext): Promise<Subscription> {
  const fields = planSubscription(operation);
  const [{ key, definition, args, info, argumentError, shape }] = fields;
  const selectionKey = shape.kind === 'object' ? sharingKeyOf(shape.fields) : null;
  try {
    if (argumentError) throw argumentError;
    return {
      events: (await definition.subscribe!(undefined, args, context, info)) as PulledStream<object>,
      skipsAhead: definition.extensions.skipsAhead === true,
      sharingKey: selectionKey && key + selectionKey,
      fields,
    };
  } catch (error) {
    throw locatedError(error, info.fieldNodes, [key]);
  }
}
