import { request as httpRequest } from 'node:http';
import { text } from 'node:stream/consumers';
import { apiAt } from '../support/api.js';

/** A request with headers that `fetch` does not let a caller set, such as Host. */
export function send(url, { method = 'POST', headers, body } = {}) {
  return new Promise((resolve, reject) => {
    const options = { method, headers: { 'content-type': 'application/json', ...headers } };
    httpRequest(url, options, async (response) => {
      const answer = { status: response.statusCode, headers: response.headers, text: await text(response) };
      resolve({ ...answer, json: () => JSON.parse(answer.text) });
    })
      .on('error', reject)
      .end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
}

/** The first result of an operation on a socket. A socket that closes instead gives its reason as the error. */
export async function firstResult(client, payload) {
  try {
    for await (const result of client.iterate(payload)) return result;
  } catch (failure) {
    if (Array.isArray(failure)) return { errors: failure };
    const code = /^[A-Z_]+(?=:)/.exec(failure.reason)?.[0];
    return { errors: [{ message: failure.reason ?? failure.message, extensions: { code, closeCode: failure.code } }] };
  }
}

/** Each takes a server's URL, a token or null, and `{ query, variables, extensions }`, and gives the response. */
export const TRANSPORTS = Object.entries({
  HTTP: (url, token, { query, variables, extensions }) => apiAt(url, { token }).request(query, variables, extensions),

  async WebSocket(url, token, payload) {
    const client = apiAt(url, { token }).socket({ retryAttempts: 0 });
    return firstResult(client, payload).finally(() => client.dispose());
  },
});

export const codeOf = (response) => response.errors?.[0].extensions.code;
