import { DAY_MS, HOUR_MS } from '../../src/model/period.js';
import { line, NOON_MS, record, stamp } from './example-lines.js';

const ODD_VALUES = [
  '',
  '0',
  '-1',
  '1',
  '7',
  '360',
  '7700',
  '0089',
  '93000',
  '1200H',
  '-',
  '.',
  '1e3',
  'AB?1',
  'ein12 ',
  ' ',
  '4,5',
  'é',
];
const ODD_STAMPS = [
  ',',
  '2024/02/30,10:00:00.000',
  '1970/01/01,00:00:01.000',
  '2024/05/01,11:59:59.1000',
  stamp(NOON_MS - 9 * DAY_MS),
];
const SENDERS = [
  { ClientID: 'a', ReceiverLat: '50.1', ReceiverLon: '8,2', ClientTimezone: 'CEST' },
  { ClientID: 'b', ReceiverLat: '0.0', ReceiverLon: '0.0', ClientTimezone: 'IST' },
  { ClientID: 'c'.repeat(200), ContrailTime: String(NOON_MS) },
  { ClientID: 'd', ContrailSpreadTime: String(NOON_MS) },
];

/**
 * A few aircraft and receivers, with every kind of oddity among their lines. It has a generator of its own, so that
 * no library's release can change it.
 */
export function oddRecords(seed, count) {
  const random = () => (seed = (seed * 48_271) % 2_147_483_647) / 2_147_483_647;
  const pick = (values) => values[Math.floor(random() * values.length)];
  const rarely = (odd, usual) => (random() < 0.05 ? pick(odd) : usual);
  const maybe = (usual) => rarely(ODD_VALUES, random() < 0.5 ? usual : '');

  let timeMs = NOON_MS;
  return Array.from({ length: count }, (_, offset) => {
    timeMs += rarely([-2000, 20_000, 200_000], 250);
    const wallMs = timeMs + rarely([HOUR_MS], 2 * HOUR_MS);
    const placed = random() < 0.5;
    const text = line({
      kind: rarely(['MLAT', 'STA', 'msg'], 'MSG'),
      type: rarely([0, 1, 8, 9], 3),
      address: rarely(['000000', '~4CA2D6', '14CA2D6', 'a1b2c', 'XYZ'], pick(['4CA2D6', '3E1207'])),
      generated: rarely(ODD_STAMPS, stamp(wallMs)),
      logged: rarely(ODD_STAMPS, stamp(wallMs + 30)),
      callsign: maybe('EIN12   '),
      altitude: maybe(Math.floor(random() * 3000)),
      speed: maybe((random() * 2100).toFixed(1)),
      track: maybe(Math.floor(random() * 370)),
      latitude: rarely(ODD_VALUES, placed ? (50 + random() / 10).toFixed(5) : ''),
      longitude: rarely(ODD_VALUES, placed ? (8 + random() / 10).toFixed(5) : ''),
      rate: maybe(-64),
      squawk: maybe('21'),
      alert: maybe(0),
      emergency: maybe(0),
      spi: maybe(-1),
      ground: maybe(0),
    });
    const value = rarely([null, '', `${text}\r`, text.slice(0, 40), text.repeat(70), Buffer.from([0xff, 0])], text);
    const headers = rarely([{}, { Note: 'x'.repeat(17_000) }], pick(SENDERS));
    return record(value, { headers, offset, atMs: timeMs + rarely([-90_000, 3 * HOUR_MS, 2 * DAY_MS], 100) });
  });
}
