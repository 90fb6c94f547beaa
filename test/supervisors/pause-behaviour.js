import { OPERATOR_TOKEN } from '../support/contrail.js';
import { until } from '../support/until.js';

const TRANSFORM = '{ paused lagRecords }';
const ACTIONS = `query ($after: String) {
  operatorActions(first: 1, after: $after) { nodes { actor action } pageInfo { hasNextPage endCursor } }
}`;

/** A pause holds everyone's lines, so this takes a server of its own. */
export function testPause(getApi) {
  test('a paused transform leaves lines in the raw log until it is resumed, and both are on record once', async () => {
    const api = getApi();
    const transform = async () => (await api.query(`{ pipeline { transform ${TRANSFORM} } }`)).pipeline.transform;
    const { again } = await api.query(`mutation { pauseTransform ${TRANSFORM} again: pauseTransform ${TRANSFORM} }`);
    expect(again).toEqual({ paused: true, lagRecords: 0 });

    // Another process learns of a pause within a moment, so lines are sent until some stay behind.
    await until(async () => {
      const headers = { authorization: `Bearer ${OPERATOR_TOKEN}`, 'content-type': 'text/plain', ClientID: 'roof' };
      await fetch(`${api.url}/ingest`, { method: 'POST', headers, body: 'MSG,8,1,1,B00002,1,,,,,,,,,,,,,,,,0\n' });
      return (await transform()).lagRecords >= 3;
    }, 'lines to stay behind');

    await api.query(`mutation { resumeTransform ${TRANSFORM} }`);
    await until(async () => (await transform()).lagRecords === 0, 'the backlog to go');
    const actions = await api.allNodes(ACTIONS, {}, (data) => data.operatorActions);
    expect(actions.filter(({ action }) => action.includes('the transform'))).toEqual([
      { actor: 'operator', action: 'Resumed the transform' },
      { actor: 'operator', action: 'Paused the transform' },
    ]);
  });
}
