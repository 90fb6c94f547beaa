import { GraphQLError } from 'graphql';

/** Why a request does not run, as graphql-js reports it, with one of Apollo's codes on each error. */
export class Refusal extends Error {
  readonly errors: GraphQLError[];

  constructor(code: string, errors: readonly GraphQLError[]) {
    super(errors[0].message);
    this.errors = errors.map(
      ({ message, source, positions }) => new GraphQLError(message, { source, positions, extensions: { code } }),
    );
  }
}
