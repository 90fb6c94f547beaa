import { apiAt } from '../support/api.js';
import { startServer } from '../support/contrail.js';
import { testPause } from './pause-behaviour.js';

describe('on the embedded store', () => {
  let server;
  beforeAll(async () => (server = await startServer()));
  afterAll(() => server.stop());

  testPause(() => apiAt(server.url));
});
