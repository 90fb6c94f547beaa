import { GraphQLError, type GraphQLSchema, locatedError, OperationTypeNode, Source } from 'graphql';
import type { Logger } from 'pino';
import type { Services } from '../../../resolvers/context.js';
import { isTurnOverBudget, takeCheckpoint, yieldIfOverBudget } from '../../util/event-loop.js';
import type { Authenticator } from '../access/authenticator.js';
import { callerAddress } from '../access/caller-address.js';
import { refuseForeign } from '../access/refuse-foreign.js';
import { requireRole } from '../access/require-role.js';
import { variableValues } from '../inputs/variable-values.js';
import { LIMITS } from '../limits.js';
import type { Metrics } from '../monitoring/metrics.js';
import type { ServerSettings } from '../settings.js';
import type { WorkerPool } from '../workers/worker-pool.js';
import { AdmittedOperation, type Runtime } from './admitted-operation.js';
import { assess } from './assess.js';
import { CallerAccount, type Meters } from './caller-account.js';
import { formatError } from './format-error.js';
import type { Gate, OperationRequest, Refused, Transport } from './gate.js';
import { LiveCapacity } from './live-scheduler.js';
import { OperationCache, parseWithinLimits } from './operation-cache.js';
import { RateLimiter } from './rate-limiter.js';
import { Refusal } from './refusal.js';
import { SendBudget } from './send-budget.js';
import { SubscriptionQuota, updatesPerSecond } from './subscription-quota.js';

/** This much cost counts as one more request. That is little, since cost is often far above the real work. */
const COST_PER_REQUEST = 1_000_000;
/** Of a text that has to be validated. At worst this many take a millisecond. */
const CHARACTERS_PER_REQUEST = 200;
/** Validation cannot yield, so a longer text is validated in a worker thread. */
const MAX_MAIN_THREAD_CHARACTERS = 4096;

export interface GateOptions {
  schema: GraphQLSchema;
  services: Services;
  settings: ServerSettings;
  authenticator: Authenticator;
  workers: WorkerPool;
  metrics: Metrics;
  logger: Logger;
}

export function createGate({ schema, services, settings, authenticator, workers, metrics, logger }: GateOptions): Gate {
  const { requestsPerSecond = LIMITS.requestsPerSecond } = settings;
  const operations = new OperationCache(schema);
  const subscriptions = new SubscriptionQuota(requestsPerSecond);
  const workMsPerSecond = Math.max(1, requestsPerSecond / LIMITS.requestsPerSecond) * LIMITS.workMsPerSecond;
  const meters: Meters = {
    requests: new RateLimiter(requestsPerSecond),
    work: new RateLimiter(
      workMsPerSecond,
      `Live operations took too long: the limit is ${workMsPerSecond} ms a second.`,
    ),
    metrics,
  };
  const runtime: Runtime = {
    services,
    workers,
    liveCapacity: new LiveCapacity(workers.timeoutMs),
    sendBudget: new SendBudget(),
    countError: metrics.countError,
    formatError(error) {
      const formatted = formatError(error, logger);
      metrics.countError(formatted.extensions!.code as string);
      return formatted;
    },
  };

  /** `validationErrors` are those that a worker found. Without them, a new text is validated here. */
  function admit(
    request: OperationRequest,
    account: CallerAccount,
    transport: Transport,
    validationErrors?: readonly GraphQLError[],
  ): AdmittedOperation {
    const { caller, signal } = account;
    const { query, operationName } = request;
    takeCheckpoint();
    try {
      const { document, operation, fields } = operations.get(query, operationName, validationErrors);
      const { coerced: variables, errors } = variableValues(schema, operation, request.variables ?? {});
      if (errors) throw new Refusal('BAD_USER_INPUT', errors);

      const { cost, readsHistory, readsProvenance } = assess(fields, variables, caller);
      if (cost > COST_PER_REQUEST) meters.requests.charge(caller, cost / COST_PER_REQUEST);
      account.readsProvenance = readsProvenance;
      if (request.extensions?.sql === true) {
        requireRole(caller, 'AUDITOR', 'Seeing the SQL');
        account.traces = [];
      }
      if (operation.operation === OperationTypeNode.SUBSCRIPTION && transport === 'socket') {
        subscriptions.hold(caller, fields, updatesPerSecond(fields, variables, cost), signal);
      }
      metrics.countOperation(operation.operation);
      const needsWorker = readsHistory && operation.operation !== OperationTypeNode.MUTATION;
      const prepared = { schema, document, operation, variables };
      return new AdmittedOperation(prepared, { query, operationName }, needsWorker, account, runtime);
    } finally {
      account.chargeWork(takeCheckpoint());
    }
  }

  async function admitLater(
    request: OperationRequest,
    account: CallerAccount,
    transport: Transport,
  ): Promise<AdmittedOperation> {
    const { query } = request;
    let validationErrors: GraphQLError[] | undefined;
    if (query.length > MAX_MAIN_THREAD_CHARACTERS && !operations.has(query)) {
      await yieldIfOverBudget();
      parseWithinLimits(query);
      account.chargeWork(takeCheckpoint());
      const found = await workers.run('validate', () => ({ query }), account);
      const source = new Source(query);
      validationErrors = found.map(({ message, positions }) => new GraphQLError(message, { source, positions }));
    }
    await yieldIfOverBudget();
    return admit(request, account, transport, validationErrors);
  }

  return {
    schema,
    sendBudget: runtime.sendBudget,
    refuseForeign: (request) => refuseForeign(request.headers, settings),

    async identify(authorization, request) {
      const address = callerAddress(request, settings.trustedProxies);
      const credential = await authenticator.authenticate(authorization, address, request.headers);
      const { role, name, receiverId, issuedAtMs, expiresAtMs } = credential;
      return { role, name, receiverId, issuedAtMs, expiresAtMs, address };
    },

    admit(request, caller, signal, transport) {
      try {
        const { query } = request;
        const newCharacters = operations.has(query) ? 0 : Math.min(query.length, LIMITS.queryCharacters);
        meters.requests.spend(caller, 1 + newCharacters / CHARACTERS_PER_REQUEST);
        meters.work.assertAllowed(caller);
        const account = new CallerAccount(caller, query, signal, meters);
        if (newCharacters <= MAX_MAIN_THREAD_CHARACTERS && !isTurnOverBudget())
          return admit(request, account, transport);
        return admitLater(request, account, transport).catch(toRefused);
      } catch (error) {
        return toRefused(error);
      }
    },

    count: (caller) => meters.requests.spend(caller, 1),
    formatError: runtime.formatError,
  };
}

function toRefused(error: unknown): Refused {
  // graphql-js throws when a variable's null lands in a required argument.
  const refusal = error instanceof GraphQLError ? new Refusal('BAD_USER_INPUT', [error]) : error;
  return { errors: refusal instanceof Refusal ? refusal.errors : [locatedError(refusal, undefined)] };
}
