import { failed, line, NOON_MS, record, transform, transformAll, transformRun } from './example-lines.js';

test('the session, aircraft and flight ids mean nothing', () => {
  const [first, second] = [line({ altitude: 1000 }), line({ altitude: 1000 }).replace('1,1,4CA2D6,1', '111,,4CA2D6,x')];
  expect(transform(second)).toEqual({ ...transform(first), raw: second });
});

test.each([
  [{ address: '3E1207' }, { address: '3E1207' }],
  [{ address: 'a1b2c' }, { address: '0A1B2C' }],
  [{ address: '1b2c3' }, { address: '01B2C3' }],
  [{ address: '~4CA2D6' }, { address: '~4CA2D6' }],
  [{ address: '14CA2D6' }, { address: '~4CA2D6' }],
  [{ squawk: '21' }, { squawk: '0021', emergency: null }],
  [{ squawk: '7500' }, { emergency: true }],
  [{ squawk: '7600' }, { emergency: true }],
  [{ squawk: '7700', emergency: 0 }, { emergency: true }],
  [
    { alert: -1, emergency: 1, spi: 0 },
    { alert: true, emergency: true, spi: false, onGround: null },
  ],
  [
    { latitude: 1, longitude: 2, alert: 4, emergency: 1 },
    { source: 'MLAT', alert: null, emergency: null },
  ],
  [
    { latitude: 1, longitude: 2, emergency: 250 },
    { source: 'MLAT', emergency: null },
  ],
  [
    { kind: 'MLAT', latitude: 1, longitude: 2, emergency: 1 },
    { source: 'MLAT', emergency: null },
  ],
  [{ type: 1, callsign: 'EIN12   ' }, { callsign: 'EIN12' }],
  [{ type: 6, callsign: 'BEE1672 ' }, { callsign: 'BEE1672' }],
  [{ type: 5, callsign: '        ' }, { callsign: null }],
  [
    { speed: '451.7', track: '360' },
    { groundSpeedKt: 451.7, trackDeg: 0 },
  ],
  [
    { altitude: '30275H', rate: '-640H' },
    { geometricAltitudeFt: 30275, altitudeFt: null, verticalRateFpm: -640 },
  ],
  [
    { altitude: '-125', rate: '-0' },
    { altitudeFt: -125, verticalRateFpm: 0 },
  ],
  [
    { altitude: 0, ground: -1 },
    { altitudeFt: null, onGround: true },
  ],
  [
    { latitude: '0', longitude: '-179.99999' },
    { latitude: 0, longitude: -179.99999 },
  ],
  [
    { latitude: '53.42000000000000171', longitude: '+6.' },
    { latitude: 53.42, longitude: 6 },
  ],
])('%j reads as %j', (fields, expected) => {
  expect(transform(line(fields))).toMatchObject({ ...expected, status: 'ACCEPTED', failedChecks: 0 });
});

test.each([
  [{ squawk: '1280' }, 'SQUAWK', 'squawk'],
  [{ squawk: '0009' }, 'SQUAWK', 'squawk'],
  [{ callsign: 'EI?12' }, 'CALLSIGN', 'callsign'],
  [{ callsign: 'EI@12' }, 'CALLSIGN', 'callsign'],
  [{ altitude: '1e' }, 'ALTITUDE', 'altitudeFt'],
  [{ altitude: '0x10' }, 'ALTITUDE', 'altitudeFt'],
  [{ altitude: '1e99' }, 'ALTITUDE', 'altitudeFt'],
  [{ altitude: 130000 }, 'ALTITUDE', 'altitudeFt'],
  [{ speed: -1 }, 'VELOCITY', 'groundSpeedKt'],
  [{ track: 361 }, 'VELOCITY', 'trackDeg'],
  [{ latitude: 0, longitude: '0.00000' }, 'COORDINATES', 'latitude'],
  [{ latitude: 91, longitude: 0 }, 'COORDINATES', 'longitude'],
  [{ latitude: 1, longitude: 181 }, 'COORDINATES', 'latitude'],
  [{ latitude: 1 }, 'COORDINATES', 'latitude'],
  [{ latitude: 'nan', longitude: 1 }, 'COORDINATES', 'h3'],
  [{ ground: 'yes' }, 'SHAPE', 'onGround'],
])('%j fails %s, and the rest of the line is still used', (fields, check, withheld) => {
  const message = transform(line({ ...fields, rate: 64 }));
  expect(failed(message)).toEqual([check]);
  expect(message).toMatchObject({ status: 'ACCEPTED', [withheld]: null, verticalRateFpm: 64 });
  expect(Object.keys(JSON.parse(message.checkDetails))).toEqual([check]);
});

test.each(['', '4CA2DG', '24CA2D6', '3.00E+07'])('a line with the address %j is rejected', (address) => {
  const message = transform(line({ address, altitude: 1000 }));
  expect([message.status, message.address, failed(message)]).toEqual(['REJECTED', null, ['ADDRESS']]);
});

test.each([
  [
    [1500, 93000, 0, 1525],
    [1500, null, null, 1525],
  ],
  [
    [93000, 1500, 1525],
    [null, null, 1525],
  ],
  [
    [1500, 31000, 1525],
    [1500, null, 1525],
  ],
  [
    [0, 0, 0],
    [null, null, null],
  ],
  [
    [50, 25, 0, -25],
    [50, 25, 0, -25],
  ],
  [
    [65000, 65025, 65025],
    [null, 65025, 65025],
  ],
])('altitudes %j a second apart give %j', (altitudes, expected) => {
  expect(transformRun(altitudes.map((altitude) => ({ altitude }))).map((message) => message.altitudeFt)).toEqual(
    expected,
  );
});

test('a geometric altitude is not judged against barometric ones', () => {
  expect(transformRun([{ altitude: 37000 }, { altitude: '39100H' }])[1].geometricAltitudeFt).toBe(39100);
});

test.each([
  [
    [50.1, 62, 50.104],
    [false, false, true],
  ],
  [
    [62, 50.1, 50.104],
    [false, false, true],
  ],
  [[50.1], [false]],
])('of latitudes %j a second apart, none is withheld, and confirmed are %j', (latitudes, confirmed) => {
  const messages = transformRun(latitudes.map((latitude) => ({ latitude, longitude: 8 })));
  expect(messages.map((message) => message.latitude)).toEqual(latitudes);
  expect(messages.map((message) => message.confirmed)).toEqual(confirmed);
  expect(messages.map(failed)).toEqual(latitudes.map((_, index) => (index === 1 ? ['CONTINUITY'] : [])));
});

test('a step across the antimeridian is no jump', () => {
  const [, second] = transformRun([179.99, -179.99].map((longitude) => ({ latitude: 10, longitude })));
  expect(second.confirmed).toBe(true);
});

test('a position is judged only by its own receiver’s last minute of the same aircraft', () => {
  const at = (fields, ClientID) => record(line({ latitude: 50, longitude: 8, ...fields }), { headers: { ClientID } });
  const messages = transformAll([at({}, 'a'), at({}, 'b'), at({ address: '~4CA2D6' }, 'a'), at({}, 'a')]);
  expect(messages.map((message) => message.confirmed)).toEqual([false, false, false, true]);
  const [, later] = transformRun([0, 60_001].map((ms) => ({ latitude: 50, longitude: 8, wallMs: NOON_MS + ms })));
  expect([later.confirmed, failed(later)]).toEqual([false, []]);
});
