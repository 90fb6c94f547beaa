import { auditServer } from 'graphql-http';
import { sharedApi } from '../support/api.js';

/** A page can make a browser send these GETs with no preflight, so CSRF prevention refuses them. */
const CSRF_EXCEPTIONS = [
  'MAY accept application/x-www-form-urlencoded formatted GET requests',
  'MAY allow URL-encoded JSON string {variables} parameter in GETs when accepting application/graphql-response+json',
  'MAY allow URL-encoded JSON string {variables} parameter in GETs when accepting application/json',
];

const url = `${sharedApi().url}/graphql`;
const failures = async (fetchFn) =>
  (await auditServer({ url, fetchFn })).filter(({ status }) => status !== 'ok').map(({ name }) => name);

test('the graphql-http audit passes, apart from the requests that CSRF prevention refuses', async () => {
  expect(await failures(fetch)).toEqual(CSRF_EXCEPTIONS);
});

test('the whole audit passes for a client that sends a header which needs a preflight', async () => {
  const preflighted = (resource, init) =>
    fetch(resource, { ...init, headers: { ...init?.headers, 'apollo-require-preflight': 'true' } });
  expect(await failures(preflighted)).toEqual([]);
});
