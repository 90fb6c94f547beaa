import { type ASTNode, type DocumentNode, Kind, type OperationDefinitionNode, visit } from 'graphql';
import type { Operation } from './operation.js';
import { argumentsOf, plan, type PlannedField } from './plan.js';

interface Known {
  /** The variables that shape the plan: all but those that only root fields take, such as a viewport. */
  shaping: readonly string[];
  last?: { key: string; fields: readonly PlannedField[] };
}

/** The cache of operations counts their text alone, so large variables must not stay behind in it. */
const KEPT_KEY_CHARACTERS = 1000;

const known = new WeakMap<OperationDefinitionNode, Known>();

/** The operation's last plan if it still holds, with the root fields' arguments of this request. */
export function planFor(request: Operation): PlannedField[] {
  const { document, operation, variables } = request;
  const entry = known.getOrInsertComputed(operation, () => ({ shaping: shapingVariables(document, operation) }));
  const given = entry.shaping.filter((name) => Object.hasOwn(variables, name)).map((name) => [name, variables[name]]);
  const key = given.length > 0 ? JSON.stringify(given) : '';
  const fields =
    entry.last?.key === key ? entry.last.fields : plan({ ...request, variables: Object.fromEntries(given) });
  if (key.length <= KEPT_KEY_CHARACTERS) entry.last = { key, fields };

  return fields.map((field) => {
    const { key, prefix, definition, resolve, info, shape } = field;
    const { args, argumentError } = argumentsOf(definition, info.fieldNodes[0], variables);
    return {
      key,
      prefix,
      definition,
      resolve,
      args,
      argumentError,
      info: { ...info, variableValues: variables },
      shape,
    };
  });
}

function shapingVariables(document: DocumentNode, operation: OperationDefinitionNode): string[] {
  const rootArguments = new Set<ASTNode>(
    operation.selectionSet.selections.flatMap((node) => (node.kind === Kind.FIELD ? (node.arguments ?? []) : [])),
  );
  const names = new Set<string>();
  visit(document, {
    VariableDefinition: () => false,
    Argument: (node) => (rootArguments.has(node) ? false : undefined),
    Variable: (node) => void names.add(node.name.value),
  });
  return [...names];
}
