import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { LineSplitter } from '../../ingest/line-splitter.js';
import { openTransformer } from '../../ingest/transform/open-transformer.js';
import { describeWithRecordings, recordingPath } from '../support/recordings.js';
import { failed, record, stamp, transformAll } from './example-lines.js';

/** Later than every recording by more than any zone. */
const SENT_AT_MS = Date.parse('2027-01-01T00:00:00Z');

function linesOf(name) {
  const bytes = readFileSync(recordingPath(name));
  const splitter = new LineSplitter();
  return [...splitter.push(name.endsWith('.gz') ? gunzipSync(bytes) : bytes), ...splitter.end()];
}

function messagesOf(name, headers = {}) {
  const sent = record('', { headers, atMs: SENT_AT_MS });
  const transformer = openTransformer(null);
  return linesOf(name).map((value) => transformer.apply({ ...sent, value }));
}

const countOf = (messages, status) => messages.filter((message) => message.status === status).length;
const addressCount = (messages) => new Set(messages.map((message) => message.address)).size;

describeWithRecordings('on real recordings', () => {
  test.each(
    [
      ['malcolmrobb-japan-2022.sbs'],
      ['mlat-client-ext-california-2016.sbs'],
      ['readsb-ultrafeeder-2026.sbs'],
      ['antirez-notime-france.sbs'],
      ['florida-beast.sbs'],
      ['bangladesh-dhaka.sbs.gz', '23.83614', '90.41637', 178.1],
      ['bangladesh-chittagong.sbs.gz', '22.35443', '91.83391', 256.2],
      ['bangladesh-khulna.sbs.gz', '22.82405', '89.55238', 455.8],
    ].map(([name, ReceiverLat = '', ReceiverLon = '', farthestKm = 0]) => ({
      name,
      site: { ReceiverLat, ReceiverLon },
      farthestKm,
    })),
  )('$name gives the counts that were taken from its text', ({ name, site, farthestKm }) => {
    const messages = messagesOf(name, site);
    const accepted = messages.filter((message) => message.status === 'ACCEPTED');
    const positions = accepted.filter((message) => message.latitude !== null);
    const times = accepted
      .filter((message) => message.timeSource === 'ASSUMED_UTC')
      .map((message) => message.timeMs)
      .sort((a, b) => a - b);
    const written = (timeMs) => (timeMs === undefined ? null : stamp(timeMs).replace(',', ' '));
    expect({
      nonBlankLines: messages.length,
      addresses: addressCount(accepted),
      addressesWithPosition: addressCount(positions),
      positionLines: positions.length,
      firstStamp: written(times[0]),
      lastStamp: written(times.at(-1)),
    }).toEqual(JSON.parse(readFileSync(recordingPath('expected.json')))[name]);
    expect(countOf(messages, 'REJECTED')).toBe(0);
    // Of the stamped ones no check fails at all, not even on noisy MLAT.
    if (times.length > 0) expect(messages.flatMap(failed)).toEqual([]);
    expect(positions.reduce((most, { confirmed, rangeKm }) => Math.max(most, confirmed ? rangeKm : 0), 0)).toBeCloseTo(
      farthestKm,
      1,
    );
  });

  test('readsb’s recording has the 69 callsign lines that its publisher counts', () => {
    expect(messagesOf('readsb-ultrafeeder-2026.sbs').filter((message) => message.callsign)).toHaveLength(69);
  });

  test('the last values of each aircraft are those of the decoder that wrote the lines', () => {
    const messages = messagesOf('florida-beast.sbs');
    const names = {
      lat: 'latitude',
      lon: 'longitude',
      speed: 'groundSpeedKt',
      track: 'trackDeg',
      vert_rate: 'verticalRateFpm',
    };
    let comparedCount = 0;
    for (const aircraft of JSON.parse(linesOf('florida-beast.aircraft.jsonl').at(-1)).aircraft) {
      const last = (field) =>
        messages.findLast((message) => message.address === aircraft.hex.toUpperCase() && message[field] !== null)?.[
          field
        ];
      expect(last('callsign')).toBe(aircraft.flight?.trim());
      for (const [theirs, ours] of Object.entries(names).filter(([name]) => name in aircraft)) {
        expect(last(ours)).toBeCloseTo(aircraft[theirs], 4);
        comparedCount++;
      }
    }
    expect(comparedCount).toBeGreaterThan(100);
  });

  test('Adelaide’s zone, ten and a half hours east, is found from the times at which its lines were logged', () => {
    const records = linesOf('logger-prefixed-adelaide-2018.sbs').map((text) => {
      const [loggedAt, ...fields] = String(text).split(',');
      return record(fields.join(','), { atMs: Date.parse(loggedAt) });
    });
    const offsets = transformAll(records).map(
      ({ raw, timeMs }) => Date.parse(`2018-02-18T${raw.split(',')[7]}Z`) - timeMs,
    );
    expect(new Set(offsets)).toEqual(new Set([10.5 * 3_600_000]));
  });

  test('both halves of six cut lines, and a truncated end, are rejected', () => {
    const messages = messagesOf('split-lines-uk-2015.sbs');
    expect([countOf(messages, 'ACCEPTED'), countOf(messages, 'REJECTED')]).toEqual([165, 13]);
  });

  test('every kind of line that BaseStation writes is accepted or ignored, and no position lies at 0,0', () => {
    const messages = messagesOf('vrs-testfile-all-line-kinds.sbs');
    expect(['ACCEPTED', 'IGNORED', 'REJECTED'].map((status) => countOf(messages, status))).toEqual([59, 12, 0]);
    expect(messages.filter((message) => message.latitude === 0 && message.longitude === 0)).toEqual([]);
  });
});
