import { getOperationAST, getVariableValues, parse } from 'graphql';
import { buildSchema } from '../../../resolvers/schema.js';
import { executeOperation } from '../../server/execution/execute-operation.js';
import type { BackendSettings } from '../backend.js';
import { createLogger } from '../create-logger.js';
import { openServices } from '../open-services.js';
import type { Response } from './ask.js';

const CALLER = { role: 'OPERATOR', name: 'command line', receiverId: null } as const;

interface InProcess {
  /** The queries are Contrail's own, so only their variables are checked. */
  run<Data>(query: string, inputs?: Record<string, unknown>): Promise<Response<Data>>;
  close(): Promise<void>;
}

/** The API with no server around it. */
export async function openInProcess(settings: BackendSettings): Promise<InProcess> {
  const schema = buildSchema();
  const { services, close } = await openServices(settings, createLogger({ logLevel: 'warn' }));
  return {
    async run<Data>(query: string, inputs = {}): Promise<Response<Data>> {
      const document = parse(query);
      const operation = getOperationAST(document)!;
      const checked = getVariableValues(schema, operation.variableDefinitions ?? [], inputs);
      if (checked.errors) return checked;
      const context = { ...services, caller: CALLER, reader: services.store.reader() };
      const { data, errors } = await executeOperation(
        { schema, document, operation, variables: checked.coerced },
        context,
      );
      return { data: JSON.parse(data) as Data, errors };
    },
    close,
  };
}
