import { MINUTE_MS } from '../../src/model/period.js';
import { entriesOf, line } from '../live/lines.js';
import { useServers } from '../server/test-server.js';
import { apiAt } from '../support/api.js';
import { until } from '../support/until.js';

const { start, services } = useServers();
const QUERY = 'query ($id: ID!) { receiver(id: $id) { online firstSeen lastSeen } }';

test.each([
  ['behind', -20_000],
  ['ahead', 20_000],
])("a receiver's lastSeen is the same online and offline when its clock is %s", async (id, skewMs) => {
  const api = apiAt((await start()).url);
  await services.log.append(entriesOf([line('4CA2D6', Date.now() + skewMs, { altitudeFt: 5000 })], { receiver: id }));
  await until(() => services.sky.receivers().has(id));
  const { receiver } = await api.query(QUERY, { id });
  expect(receiver).toMatchObject({ online: true, firstSeen: receiver.lastSeen });
  expect(Date.parse(receiver.lastSeen)).toBeLessThanOrEqual(Date.now() + Math.min(skewMs, 0));

  const clock = jest.spyOn(services.sky, 'clock').mockReturnValue(Date.now() + 6 * MINUTE_MS);
  await until(() => !services.sky.receivers().has(id)).finally(() => clock.mockRestore());
  expect((await api.query(QUERY, { id })).receiver).toEqual({ ...receiver, online: false });
});
