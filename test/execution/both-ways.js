import { execute, getOperationAST, getVariableValues, parse, validate } from 'graphql';
import { executeOperation } from '../../src/server/execution/execute-operation.js';
import { responseText } from '../../src/server/execution/response-text.js';

/** What the gate would hand the executor. */
export function toOperation(schema, { query, variables = {} }) {
  const document = parse(query);
  expect(validate(schema, document)).toEqual([]);
  const operation = getOperationAST(document);
  const { coerced } = getVariableValues(schema, operation.variableDefinitions, variables);
  return { schema, document, operation, variables: coerced };
}

export const textOf = ({ data, errors }) => responseText(data, errors);

export async function ours(schema, request, context) {
  return textOf(await executeOperation(toOperation(schema, request), context));
}

export async function reference(schema, { query, variables }, contextValue, rootValue) {
  const document = parse(query);
  return JSON.stringify(await execute({ schema, document, variableValues: variables, contextValue, rootValue }));
}
