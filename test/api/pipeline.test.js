import { sharedApi } from '../support/api.js';
import { ON_CLUSTER } from '../support/contrail.js';

const api = sharedApi();

test('the pipeline has a transform, and on Druid a supervisor for each table', async () => {
  const lines = ['MSG,5,1,1,B00001,1,2022/11/01,10:00:00.000,2022/11/01,10:00:00.000,,1000,,,,,,,0,,0,0'];
  await api.load({ receiver: 'pipeline-roof', lines });
  const { pipeline } = await api.query(`{
    pipeline { transform { version paused } supervisors { id healthy suspended drift } newestStored }
  }`);
  expect(pipeline.transform).toEqual({ version: expect.stringMatching(/./), paused: false });
  expect(Date.parse(pipeline.newestStored)).toBeGreaterThanOrEqual(Date.parse('2022-11-01T10:00:00Z'));
  const ids = ON_CLUSTER ? ['', '-presence', '-intake', '-range', '-cells'].map((end) => api.pipeline.table + end) : [];
  expect(pipeline.supervisors).toEqual(ids.map((id) => ({ id, healthy: true, suspended: false, drift: [] })));
});

test('applying what is already there changes nothing', async () => {
  const { applySupervisors } = await api.query('mutation { applySupervisors { differences applied } }');
  expect(applySupervisors).toEqual(Array(ON_CLUSTER ? 5 : 0).fill({ differences: [], applied: false }));
});

test.each([
  ['id', 'mutation { suspendSupervisor(id: "../other") { id } }'],
  ['id', 'mutation { resumeSupervisor(id: "other") { id } }'],
  ['after', '{ operatorActions(after: "x") { nodes { id } } }'],
])('a bad %s is named: %s', async (name, query) => {
  expect((await api.request(query)).errors).toMatchObject([
    { message: expect.stringContaining(`"${name}"`), extensions: { code: 'BAD_USER_INPUT' } },
  ]);
});
