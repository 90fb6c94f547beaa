import { ContrailError } from '../../model/contrail-error.js';

/** Puts a GraphQL query to Contrail, and gives its data or throws its first error. */
export type Ask = <Data>(query: string, variables?: Record<string, unknown>) => Promise<Data>;

export interface Response<Data> {
  data?: Data;
  errors?: readonly { message: string; extensions?: { code?: unknown } }[];
}

export interface Page<Node> {
  nodes: Node[];
  pageInfo: { hasNextPage: boolean; endCursor: string | null };
}

/** The nodes of a connection, page by page. The query takes `$first` and `$after`, and names the connection `page`. */
export async function* askPages<Node>(ask: Ask, query: string, variables: { first: number }): AsyncGenerator<Node[]> {
  let { first } = variables;
  const pageAfter = (after: string | null): Promise<{ page: Page<Node> }> =>
    ask<{ page: Page<Node> }>(query, { ...variables, first, after }).catch((error: unknown) => {
      // Long lines and headers, all escapes, can make a page too large for one answer.
      if (first === 1 || !(error instanceof ContrailError && error.code === 'LIMIT_EXCEEDED')) throw error;
      first = Math.floor(first / 2);
      return pageAfter(after);
    });
  for (let next: ReturnType<typeof pageAfter> | null = pageAfter(null); next;) {
    const { nodes, pageInfo }: Page<Node> = (await next).page;
    // The server works on the next page while this one is used. Its failure is thrown in its turn, if that comes.
    next = pageInfo.hasNextPage ? pageAfter(pageInfo.endCursor) : null;
    next?.catch(() => {});
    yield nodes;
  }
}
