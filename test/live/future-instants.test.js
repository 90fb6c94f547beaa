import { MINUTE_MS } from '../../src/model/period.js';
import { useServers } from '../server/test-server.js';
import { apiAt } from '../support/api.js';
import { iso } from '../support/sbs-lines.js';
import { until } from '../support/until.js';
import { line, post } from './lines.js';
import { listen } from './listen.js';

const { start, services } = useServers();
const PAST = `query ($at: DateTime) {
  airspace(at: $at) { states { address } }
  aircraft(address: "4CA2D6") { state(at: $at) { address } } }`;
const TRACK = 'subscription ($since: DateTime) { track(address: "4CA2D6", since: $since) { positions { longitude } } }';
let api;
let client;

beforeAll(async () => {
  api = apiAt((await start()).url);
  client = api.socket();
  await post(api, [line('4CA2D6', Date.now() - 1000, { at: [53, -6] })]);
  await until(() => services.sky.state('4CA2D6'));
});
afterEach(() => client.dispose().then(() => (client = api.socket())));

test('an instant from a client whose clock is a few minutes ahead counts as now', async () => {
  const instant = iso(Date.now() + 4 * MINUTE_MS);
  expect(await api.query(PAST, { at: instant })).toEqual({
    airspace: { states: [{ address: '4CA2D6' }] },
    aircraft: { state: { address: '4CA2D6' } },
  });
  const track = listen(client, TRACK, { since: instant });
  await track.until((updates) => updates.length > 0);
  await post(api, [line('4CA2D6', Date.now(), { at: [53, -6.001] })]);
  await track.until((updates) => updates.length > 1);
  expect(track.values).toEqual([{ positions: [] }, { positions: [{ longitude: -6.001 }] }]);
});

test('a later instant is rejected, with the argument and its value', async () => {
  const instant = iso(Date.now() + 10 * MINUTE_MS);
  const createError = (name) => ({
    message: expect.stringContaining(`"${name}" is in the future: it is ${instant}`),
    extensions: { code: 'BAD_USER_INPUT' },
  });
  expect((await api.request(PAST, { at: instant })).errors).toMatchObject([createError('at'), createError('at')]);
  expect(await listen(client, TRACK, { since: instant }).failure()).toMatchObject(createError('since'));
});
