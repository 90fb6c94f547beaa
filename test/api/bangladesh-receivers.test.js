import { sharedApi } from '../support/api.js';
import { BANGLADESH, describeWithRecordings } from '../support/recordings.js';

const api = sharedApi();
const { during, recordings } = BANGLADESH;

describeWithRecordings('three real receivers in Bangladesh', () => {
  let receivers;

  beforeAll(async () => {
    await api.load(...recordings);
    receivers = await api.query(
      `query ($during: TimeRange!) { ${recordings.map(({ receiver }) => `${receiver}: receiver(id: "${receiver}") { ...figures }`)} }
      fragment figures on Receiver {
        stats(during: $during) { messageCount aircraftCount uniqueAircraftCount maxRangeKm }
        range(during: $during) { sectors { rangeKm } }
        overlaps(during: $during) { sharedAircraftCount }
        diagnoses(during: $during) { detail }
      }`,
      { during },
    );
  });

  test.each([
    ['dhaka', 69_648, 95, 178.1],
    ['chittagong', 59_110, 67, 256.2],
    ['khulna', 196_163, 123, 455.8],
  ])(
    '%s sent %d lines on %d aircraft, up to %d km away, and is healthy',
    (id, messageCount, aircraftCount, rangeKm) => {
      const { stats, range, diagnoses } = receivers[id];
      expect(stats).toMatchObject({ messageCount, aircraftCount, maxRangeKm: expect.closeTo(rangeKm, 1) });
      expect(Math.max(...range.sectors.map((sector) => sector.rangeKm))).toBe(stats.maxRangeKm);
      expect(diagnoses).toEqual([]);
    },
  );

  test('of 136 aircraft, 57 were heard by three, 35 by two and 44 by one', async () => {
    const { traffic } = await api.query('query ($during: TimeRange!) { traffic(during: $during) { aircraftCount } }', {
      during,
    });
    const sum = (numbers) => numbers.reduce((a, b) => a + b);
    const all = Object.values(receivers);
    const byOne = sum(all.map(({ stats }) => stats.uniqueAircraftCount));
    // An aircraft heard by two makes one pair of receivers, and one heard by three makes three.
    const pairs = sum(all.flatMap(({ overlaps }) => overlaps.map((overlap) => overlap.sharedAircraftCount))) / 2;
    const byThree = (pairs - (traffic[0].aircraftCount - byOne)) / 2;
    expect([traffic[0].aircraftCount, byThree, pairs - 3 * byThree, byOne]).toEqual([136, 57, 35, 44]);
  });

  test('hourly counts over cut buckets add up those by the minute, which come from the message table', async () => {
    const { hours, minutes } = await api.query(
      `query ($during: TimeRange!) {
        hours: traffic(during: $during, interval: HOUR) { time messageCount positionCount }
        minutes: traffic(during: $during, interval: MINUTE) { time messageCount positionCount }
      }`,
      { during: { from: '2021-10-17T06:43:21.500Z', to: '2021-10-17T10:56:07Z' } },
    );
    expect(hours).toHaveLength(5);
    for (const hour of hours) {
      const within = minutes.filter((minute) => minute.time.slice(0, 13) === hour.time.slice(0, 13));
      for (const count of ['messageCount', 'positionCount']) {
        expect(hour[count]).toBe(within.reduce((sum, minute) => sum + minute[count], 0));
      }
    }
  });
});
