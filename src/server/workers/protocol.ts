import type { GraphQLFormattedError } from 'graphql';
import type { TrackRequest } from '../../../resolvers/aircraft/load-track.js';
import type { Services } from '../../../resolvers/context.js';
import { ContrailError } from '../../model/contrail-error.js';
import type { Position } from '../../model/report.js';
import type { Caller } from '../../model/role.js';
import type { ReaderSettings } from '../../store/store.js';
import type { Packed } from './packing.js';

/** What a worker does, by kind. Inputs and results cross threads, so they are plain data. */
export interface Tasks {
  execute: {
    input: {
      query: string;
      operationName?: string | null;
      /** Coerced. */
      variables: Record<string, unknown>;
      /** Of a subscription. */
      event?: Packed<object>;
    };
    result: { body: Uint8Array; errorCodes: string[] };
  };
  readTrack: { input: { request: TrackRequest; pageLength: number }; result: Packed<readonly Position[]>[] };
  validate: { input: { query: string }; result: ValidationError[] };
}

export interface ValidationError extends Pick<GraphQLFormattedError, 'message'> {
  positions: readonly number[] | undefined;
}

/** The part of a task's context that needs no call to the main thread. */
export interface TaskEnvironment extends Pick<Services, 'topology'> {
  caller: Caller;
  readerSettings: ReaderSettings;
  freshnessMs: number;
  hasSupervisors: boolean;
  hasExtensions: boolean;
  isLiveStateFilled: boolean;
  memoryLimitBytes: number;
}

/** A structured clone would keep neither an error's class nor its code. */
export interface SerializedError extends Pick<Error, 'name' | 'message' | 'stack'> {
  extensions?: ContrailError['extensions'];
  cause?: SerializedError;
}

export function serializeError(thrown: unknown): SerializedError {
  const { name = 'Error', message = String(thrown), stack, cause } = Object(thrown) as Partial<Error>;
  const extensions = thrown instanceof ContrailError ? thrown.extensions : undefined;
  return { name, message, stack, extensions, cause: cause === undefined ? undefined : serializeError(cause) };
}

export function deserializeError({ name, message, stack, extensions, cause }: SerializedError): Error {
  const options = cause && { cause: deserializeError(cause) };
  if (extensions) return new ContrailError(extensions.code, message, { ...options, reason: extensions.reason });
  return Object.assign(new Error(message, options), { name, stack });
}
