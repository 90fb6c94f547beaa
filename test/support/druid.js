import { DRUID } from './contrail.js';
import { until } from './until.js';

/** Posts JSON to a Druid service, and returns the response body as text. */
export async function postToDruid(url, body) {
  const headers = { 'content-type': 'application/json', accept: 'application/json' };
  const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

export async function queryDruid(query) {
  return JSON.parse(await postToDruid(`${DRUID}/druid/v2/sql`, { query }));
}

/**
 * Waits until the Historical serves every segment of the datasources that match the LIKE pattern `datasourcePattern`,
 * and there are at least `minSegmentCount`. Suspend their supervisors first, so that the tasks publish.
 */
export function waitUntilHandedOff(datasourcePattern, { minSegmentCount = 1, timeoutMs } = {}) {
  async function isHandedOff() {
    const segments = await queryDruid(`SELECT segment_id, is_published FROM sys.segments
      WHERE datasource LIKE '${datasourcePattern}' AND is_overshadowed = 0`);
    // sys.segments can report a segment as handed off while only the task serves it.
    const served = await queryDruid(`SELECT segment_id FROM sys.server_segments JOIN sys.servers USING (server)
      WHERE server_type = 'historical'`);
    const servedIds = new Set(served.map((row) => row.segment_id));
    return (
      segments.length >= minSegmentCount &&
      segments.every((segment) => segment.is_published && servedIds.has(segment.segment_id))
    );
  }
  return until(isHandedOff, `the hand-off of ${datasourcePattern}`, timeoutMs);
}
