import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { fuseSightings } from '../../../src/model/fusion/fuse-positions.js';
import { sharedApi } from '../../support/api.js';
import { BANGLADESH, describeWithRecordings, recordingPath } from '../../support/recordings.js';
import { iso } from '../../support/sbs-lines.js';

const api = sharedApi();
const elsewhen = (text) => text.replace(/2021([-/])10[-/]17/g, (_, dash) => ['2024', '05', '15'].join(dash));

async function tracksOf(addresses, during, selection, excluded) {
  const fields = addresses.map((address, index) => `a${index}: aircraft(address: "${address}") { ...Trail }`);
  const query = `query ($during: TimeRange!, $excluded: [ID!]) { ${fields.join(' ')} }
    fragment Trail on Aircraft { track(during: $during, excludeReceiverIds: $excluded) { positions { ${selection} } } }`;
  return Object.values(await api.query(query, { during, excluded })).map((aircraft) => aircraft?.track.positions ?? []);
}

describeWithRecordings('real recordings', () => {
  let linesByReceiver;
  let addresses;

  /** Forty minutes of a recording, on another date and under other addresses. */
  const copyOf = (receiver) => ({
    receiver: `copy-of-${receiver}`,
    lines: linesByReceiver
      .get(receiver)
      .filter((text) => /,08:[0-3]/.test(text))
      .map((text) => elsewhen(text).replace(/^((?:[^,]*,){4})/, '$1~')),
  });

  beforeAll(async () => {
    const linesOf = (file) => gunzipSync(readFileSync(file)).toString().match(/.+/g);
    linesByReceiver = new Map(BANGLADESH.recordings.map(({ receiver, file }) => [receiver, linesOf(file)]));
    addresses = [...new Set([...linesByReceiver.values()].flat().map((text) => text.split(',', 5)[4]))];
    const florida = readFileSync(recordingPath('florida-beast.sbs'), 'utf8').replaceAll('2026/07/14', '2024/05/15');
    await api.load(...BANGLADESH.recordings, copyOf('chittagong'), copyOf('dhaka'), {
      receiver: 'florida-decoder',
      lines: florida.split('\n'),
    });
  });

  /** Straight from the text, so that both stores are held to one answer. */
  function fusedTimes() {
    const readings = [...linesByReceiver].flatMap(([receiverId, lines]) =>
      lines.flatMap((text, offset) => {
        const [, , , , address, , date, time, , , , , , , latitude, longitude] = text.split(',');
        if (!latitude) return [];
        const timeMs = Date.parse(`${date.replaceAll('/', '-')}T${time}Z`);
        return { address, receiverId, partition: 0, offset, timeMs, latitude: +latitude, longitude: +longitude };
      }),
    );
    const byAddress = Map.groupBy(readings, (one) => one.address);
    return addresses.map((address) =>
      fuseSightings(byAddress.get(address) ?? [])
        .sightings.map((one) => iso(one.timeMs))
        .join(),
    );
  }

  test('of three receivers in Bangladesh give the independent counts of positions', async () => {
    const tracks = await tracksOf(addresses, BANGLADESH.during, 'time onGround receiverCount');
    const airborne = tracks.flat().filter((position) => !position.onGround);
    const shared = airborne.filter((position) => position.receiverCount > 1);
    expect(addresses).toHaveLength(136);
    expect(Math.abs(airborne.length / 124_377 - 1)).toBeLessThan(0.005);
    expect(Math.abs(shared.length / 12_870 - 1)).toBeLessThan(0.005);
    expect(Math.abs(tracks.flat().length / 141_000 - 1)).toBeLessThan(0.04);
    expect(tracks.map((positions) => positions.map((position) => position.time).join())).toEqual(fusedTimes());
  });

  test('without Khulna give the tracks of a store that never had it, and the same again once it arrives last', async () => {
    const during = { from: '2021-10-17T08:12:00Z', to: '2021-10-17T08:38:00Z' };
    const selection = 'time latitude longitude altitudeFt groundSpeedKt squawk onGround receiverCount';
    const original = async (excluded) =>
      elsewhen(JSON.stringify(await tracksOf(addresses, during, selection, excluded)));
    const copied = async () =>
      JSON.stringify(
        await tracksOf(
          addresses.map((address) => `~${address}`),
          JSON.parse(elsewhen(JSON.stringify(during))),
          selection,
        ),
      );

    const [withKhulna, withoutKhulna] = [await original(), await original(['khulna'])];
    expect(JSON.parse(withKhulna).flat().length).toBeGreaterThan(JSON.parse(withoutKhulna).flat().length + 1000);
    expect(await copied()).toBe(withoutKhulna);
    await api.load(copyOf('khulna'));
    expect(await copied()).toBe(withKhulna);
  });

  test("from Florida agree with dump1090's own position, callsign, speed, track and vertical rate", async () => {
    const theirs = JSON.parse(
      readFileSync(recordingPath('florida-beast.aircraft.jsonl'), 'utf8').trim().split('\n').at(-1),
    );
    const { airspace } = await api.query(`{
      airspace(at: "2024-05-15T02:06:48.700Z") { states { address latitude longitude callsign groundSpeedKt trackDeg verticalRateFpm } }
    }`);
    const expected = theirs.aircraft.map((one) => ({
      address: one.hex.toUpperCase(),
      latitude: one.lat === undefined ? null : expect.closeTo(one.lat, 4),
      longitude: one.lon === undefined ? null : expect.closeTo(one.lon, 4),
      callsign: one.flight?.trim() ?? null,
      groundSpeedKt: one.speed ?? null,
      trackDeg: one.track ?? null,
      verticalRateFpm: one.vert_rate ?? null,
    }));
    expect(airspace.states).toEqual(expected.sort((a, b) => (a.address < b.address ? -1 : 1)));
  });
});
