import { addAbortListener } from 'node:events';
import type { DocumentNode, GraphQLFormattedError, GraphQLSchema, OperationDefinitionNode } from 'graphql';
import type { TrackRequest } from '../../../resolvers/aircraft/load-track.js';
import type { MainContext, Services } from '../../../resolvers/context.js';
import type { Position } from '../../model/report.js';
import { createReader } from '../../store/sql-reader.js';
import type { QueryTrace, Reader } from '../../store/store.js';
import { createErrorAnswer, executeOperation } from '../execution/execute-operation.js';
import type { Answer, Operation } from '../execution/operation.js';
import type { PlannedField } from '../execution/plan.js';
import { responseText } from '../execution/response-text.js';
import { subscribeOperation, type Subscription } from '../execution/subscribe-operation.js';
import { isPromise } from '../execution/text.js';
import { getSlices, unpack } from '../workers/packing.js';
import { packForTask } from '../workers/task-host.js';
import type { WorkerPool } from '../workers/worker-pool.js';
import type { CallerAccount } from './caller-account.js';
import type { OperationRequest } from './gate.js';
import { type LiveCapacity, LiveScheduler } from './live-scheduler.js';
import { MeteredReader } from './metered-reader.js';
import type { SendBudget } from './send-budget.js';

/** What all the operations of one server share. */
export interface Runtime {
  services: Services;
  workers: WorkerPool;
  liveCapacity: LiveCapacity;
  sendBudget: SendBudget;
  formatError(error: unknown): GraphQLFormattedError;
  countError(code: string): void;
}

/** The JSON of a complete GraphQL response. A worker thread has encoded it already. */
export interface SerializedResponse {
  body: string | Buffer;
  hasErrors: boolean;
}

export interface SubscriptionEvent {
  fields: readonly PlannedField[];
  event: object;
}

/** An operation that its caller may run. It runs on the main thread, unless it reads history. */
export class AdmittedOperation implements Operation {
  readonly schema: GraphQLSchema;
  readonly document: DocumentNode;
  readonly operation: OperationDefinitionNode;
  readonly variables: Record<string, unknown>;

  constructor(
    operation: Operation,
    private readonly request: Pick<OperationRequest, 'query' | 'operationName'>,
    readonly needsWorker: boolean,
    readonly account: CallerAccount,
    private readonly runtime: Runtime,
  ) {
    this.schema = operation.schema;
    this.document = operation.document;
    this.operation = operation.operation;
    this.variables = operation.variables;
  }

  /** Runs a query or a mutation, or a subscription on one event. It never throws or rejects. */
  execute(subscription?: SubscriptionEvent): SerializedResponse | Promise<SerializedResponse> {
    if (this.needsWorker) {
      return this.#executeInWorker(subscription?.event).catch((error) => this.#serialize(createErrorAnswer(error)));
    }
    const scheduler = new LiveScheduler(this.runtime.liveCapacity, this.account);
    const answer = executeOperation(this, this.#createContext(), subscription, scheduler);
    if (isPromise(answer)) return answer.then((settled) => this.#finish(settled, scheduler));
    return this.#finish(answer, scheduler);
  }

  subscribe(): Promise<Subscription> {
    const readTrack = (request: TrackRequest, pageLength: number) => this.#readTrack(request, pageLength);
    return subscribeOperation(this, { ...this.#createContext(), meter: this.account, readTrack });
  }

  #createContext(): MainContext {
    const { log, store, supervisors, sky, topology, clock } = this.runtime.services;
    const reader = new MeteredReader(() => this.#createReader());
    return { caller: this.account.caller, reader, log, store, supervisors, sky, topology, clock };
  }

  #createReader(): Reader {
    const { account } = this;
    const { store, clock } = this.runtime.services;
    const { owner, signal } = account;
    const onQuery = (trace: QueryTrace): void => account.recordQuery(trace);
    return createReader(account.meterSource(store.source), store.readerSettings, clock, { owner, signal, onQuery });
  }

  #finish(answer: Answer, scheduler: LiveScheduler): SerializedResponse {
    scheduler.end();
    return this.#serialize(answer);
  }

  #serialize({ data, errors }: Answer): SerializedResponse {
    const body = responseText(data, errors.map(this.runtime.formatError), this.account.takeExtensions());
    return { body, hasErrors: errors.length > 0 };
  }

  async #executeInWorker(event: object | undefined): Promise<SerializedResponse> {
    const { account, variables, runtime } = this;
    const input = async () => ({ ...this.request, variables, event: event && (await packForTask(event, account)) });
    const { body, errorCodes } = await runtime.workers.run('execute', input, account);
    errorCodes.forEach(runtime.countError);
    return { body: Buffer.from(body.buffer), hasErrors: errorCodes.length > 0 };
  }

  /** The pages wait in serialized form, within the send budget, until the client reads them. */
  async *#readTrack(request: TrackRequest, pageLength: number): AsyncIterable<readonly Position[]> {
    const { account, runtime } = this;
    const pages = await runtime.workers.run('readTrack', () => ({ request, pageLength }), account);
    const byteCount = pages.flatMap(getSlices).reduce((sum, { length }) => sum + length, 0);
    // The first page is sent at once, so a short track holds nothing.
    if (pages.length === 1) return yield unpack(pages.pop()!);
    const release = runtime.sendBudget.reserve(account.caller, byteCount);
    const listener = addAbortListener(account.signal, release);
    for (let page = pages.shift(); page; page = pages.shift()) {
      if (pages.length === 0) {
        listener[Symbol.dispose]();
        release();
      }
      yield unpack(page);
    }
  }
}
