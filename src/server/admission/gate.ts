import type { GraphQLError, GraphQLFormattedError, GraphQLSchema } from 'graphql';
import type { IncomingMessage } from 'node:http';
import type { Credential } from '../access/authenticator.js';
import type { AdmittedOperation } from './admitted-operation.js';
import type { SendBudget } from './send-budget.js';

/** The one way in, for HTTP and WebSocket alike: who is asking, and whether what they ask may run. */
export interface Gate {
  readonly schema: GraphQLSchema;
  readonly sendBudget: SendBudget;

  /** Why a request's Host or Origin is not served, or null if they are. */
  refuseForeign(request: IncomingMessage): string | null;

  /**
   * `authorization` is "Bearer ...", or absent. Rejects with UNAUTHENTICATED for a bad, expired or revoked token, and
   * with LIMIT_EXCEEDED after too many.
   */
  identify(authorization: unknown, request: IncomingMessage): Promise<Identity>;

  /**
   * Counts the request, then parses, validates, and checks limits and access with the real variables. An operation
   * runs whole or not at all, so what it gives does not depend on the role. `signal` cancels it, and must
   * abort when a subscription ends. It returns a promise only if it has to wait, and never throws or rejects.
   */
  admit(
    request: OperationRequest,
    identity: Identity,
    signal: AbortSignal,
    transport: Transport,
  ): Admission | Promise<Admission>;

  /** Counts a request that is not an operation. Throws LIMIT_EXCEEDED if the caller has made too many. */
  count(identity: Identity): void;

  /** What a caller may see of anything thrown, always with a code. A bug is logged and masked. */
  formatError(error: unknown): GraphQLFormattedError;
}

/** Only a socket runs subscriptions, so only there do they hold a share of their caller's quota. */
export type Transport = 'http' | 'socket';

export interface Identity extends Credential {
  /** The network address, by which limits tell apart callers who share a name. */
  address: string;
}

export interface OperationRequest {
  query: string;
  operationName?: string | null;
  variables?: Record<string, unknown> | null;
  extensions?: Record<string, unknown> | null;
}

export type Admission = AdmittedOperation | Refused;

export interface Refused {
  /** To be sent through `formatError`. */
  errors: readonly GraphQLError[];
}
