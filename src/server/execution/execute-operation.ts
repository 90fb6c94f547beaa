import { type GraphQLError, type GraphQLSchema, locatedError, OperationTypeNode } from 'graphql';
import type { Context } from '../../../resolvers/context.js';
import { overLimit } from '../admission/over-limit.js';
import { LIMITS } from '../limits.js';
import { Execution } from './execution.js';
import type { Answer, Operation } from './operation.js';
import { EXCLUSIVE_SCHEDULER, type Scheduler } from './pacing.js';
import { planFor } from './plan-for.js';
import type { PlannedField } from './plan.js';
import { SharedTexts } from './shared-texts.js';

const sharedBySchema = new WeakMap<GraphQLSchema, SharedTexts>();

/** Runs a query or a mutation, or a subscription's plan on one of its events. It never throws or rejects. */
export function executeOperation(
  operation: Operation,
  context: Context,
  subscription?: { fields: readonly PlannedField[]; event: unknown },
  scheduler: Scheduler = EXCLUSIVE_SCHEDULER,
): Answer | Promise<Answer> {
  const shared = sharedBySchema.getOrInsertComputed(operation.schema, () => new SharedTexts());
  const execution = new Execution(context, shared, scheduler);
  const answer = (data: string): Answer =>
    execution.isStopped
      ? createErrorAnswer(execution.pacer.failure ?? createSizeError())
      : { data, errors: execution.errors.kept };
  const fail = (error: unknown): Answer => answer(execution.errors.nullOut(error as GraphQLError, undefined));
  try {
    const fields = subscription?.fields ?? planFor(operation);
    const text =
      operation.operation.operation === OperationTypeNode.MUTATION
        ? execution.fieldsInTurn(fields)
        : execution.fields(fields, subscription?.event, undefined);
    return typeof text === 'string' ? answer(text) : text.then(answer, fail);
  } catch (error) {
    return fail(error);
  }
}

/** The result of an operation that was stopped as a whole. */
export function createErrorAnswer(error: unknown): Answer {
  return { data: 'null', errors: [locatedError(error, undefined)] };
}

function createSizeError(): Error {
  return overLimit('The answer has too many characters', LIMITS.answerCharacters, 'Ask for fewer items or fields.');
}
