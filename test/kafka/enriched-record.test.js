import * as fc from 'fast-check';
import { decodeEnriched, encodeEnriched } from '../../src/log/enriched-record.js';
import { MESSAGE_FIELDS } from '../../src/model/message-fields.js';

const VALUES = {
  string: fc.oneof(fc.string(), fc.string({ unit: 'binary', maxLength: 300 }), fc.constant('\x7f😀"\\\n')),
  long: fc.oneof(fc.integer({ min: -1000, max: 1000 }), fc.maxSafeInteger()),
  // JSON has no negative zero.
  double: fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0),
  boolean: fc.boolean(),
};
const message = fc.record(
  Object.fromEntries(Object.entries(MESSAGE_FIELDS).map(([key, { type }]) => [key, fc.option(VALUES[type])])),
);

test('any messages come back as they were, whatever came before them and in whatever order their keys are', async () => {
  const property = fc.property(fc.array(message, { maxLength: 4 }), (messages) => {
    for (const original of [...messages, ...messages.map((one) => Object.fromEntries(Object.entries(one).reverse()))]) {
      expect(decodeEnriched(String(encodeEnriched(original)), 7)).toEqual({ ...original, processedAtMs: 7 });
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

test("fields have SBS's names and real types, and null ones are left out", () => {
  const json = encodeEnriched({ address: '3E1207', altitudeFt: -75, onGround: true, squawk: null, processedAtMs: 1 });
  expect(String(json)).toBe('{"contrail_format":1,"hex_ident":"3E1207","altitude":-75,"is_on_ground":true}');
});

test.each([
  ['{"hex_ident":"4CA2D6","altitude":"30000"}', 'Contrail did not write'],
  ['MSG,3,1,1', 'Contrail did not write'],
  ['null', 'Contrail did not write'],
  ['{"contrail_format":2}', 'format 2'],
])('%s is refused', (json, reason) => {
  expect(() => decodeEnriched(json, 0)).toThrow(reason);
});
