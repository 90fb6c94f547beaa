import { type GraphQLError, locatedError, responsePathAsArray, type ResponsePath } from 'graphql';
import type { PlannedField } from './plan.js';

/** The errors of one execution, kept and passed upwards as graphql-js does. */
export class FieldErrors {
  readonly kept: GraphQLError[] = [];
  /** Also counts those that were not kept. */
  raisedCount = 0;
  #nulled: Set<ResponsePath | undefined> | undefined;

  /** Gives the text of a place whose value failed. A place that cannot be null throws, for its parent to take. */
  take(thrown: unknown, field: PlannedField, path: ResponsePath, nullable: boolean): string {
    const error = locatedError(thrown, field.info.fieldNodes, responsePathAsArray(path));
    if (!nullable) throw error;
    return this.nullOut(error, path);
  }

  /** Work goes on below a place that is already null, but its errors are not reported. */
  nullOut(error: GraphQLError, path: ResponsePath | undefined): string {
    this.raisedCount++;
    this.#nulled ??= new Set();
    let place = path;
    while (place && !this.#nulled.has(place)) place = place.prev;
    if (!this.#nulled.has(place)) {
      this.#nulled.add(path);
      this.kept.push(error);
    }
    return 'null';
  }
}
