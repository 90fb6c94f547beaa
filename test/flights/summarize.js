const BUCKET_MS = 600_000;

/** What Presence should hold for these messages, worked out without any SQL. They may come in any order. */
export function summarize(messages) {
  const summaries = new Map();
  for (const message of messages) {
    const { address, callsign, onGround, timeMs, latitude, longitude, altitudeFt } = message;
    if (message.status !== 'ACCEPTED') continue;
    const bucketMs = timeMs - (timeMs % BUCKET_MS);
    const key = `${address}/${bucketMs}/${callsign}/${onGround}`;
    let summary = summaries.get(key);
    if (!summary) {
      summary = { address, bucketMs, callsign, onGround, firstMs: timeMs, lastMs: timeMs, maxAltitudeFt: null };
      summaries.set(key, Object.assign(summary, { messageCount: 0, positionCount: 0, positions: [], altitudes: [] }));
    }
    summary.messageCount++;
    summary.firstMs = Math.min(summary.firstMs, timeMs);
    summary.lastMs = Math.max(summary.lastMs, timeMs);
    if (latitude !== null) summary.positionCount++;
    if (message.confirmed) widenEnds(summary.positions, { timeMs, latitude, longitude });
    if (altitudeFt !== null) {
      widenEnds(summary.altitudes, { timeMs, altitudeFt });
      summary.maxAltitudeFt = Math.max(summary.maxAltitudeFt ?? -Infinity, altitudeFt);
    }
  }
  return [...summaries.values()];
}

function widenEnds(ends, value) {
  if (!ends[0] || value.timeMs < ends[0].timeMs) ends[0] = value;
  if (!ends[1] || value.timeMs > ends[1].timeMs) ends[1] = value;
}
