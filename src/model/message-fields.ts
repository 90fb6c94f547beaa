import type { Message } from './message.js';

/** Changes when a reader of the present enriched records would misread the new ones. */
export const FORMAT_VERSION = 1;

export type FieldType = 'string' | 'long' | 'double' | 'boolean';

export interface MessageField {
  /** In the enriched topic's JSON, and as a column. SBS's customary name, where there is one. */
  name: string;
  type: FieldType;
  /** The parts of the raw record that the value is made from. */
  sources: readonly string[];
}

const POSITION = ['sbs.latitude', 'sbs.longitude'];
const SITE = ['header.ReceiverLat', 'header.ReceiverLon'];
const STAMPS = [
  'sbs.generated',
  'sbs.logged',
  'header.ClientTimezone',
  'header.ContrailTime',
  'header.ContrailSpreadTime',
  'timestamp',
];
const RECORD = ['value', 'headers', 'timestamp'];

/** How a message is written down: the enriched record, the message table and column lineage all follow from this. */
export const MESSAGE_FIELDS: Readonly<Record<keyof Message, MessageField>> = {
  timeMs: { name: 'time', type: 'long', sources: STAMPS },
  timeSource: { name: 'time_source', type: 'string', sources: STAMPS },
  status: { name: 'status', type: 'string', sources: RECORD },
  address: { name: 'hex_ident', type: 'string', sources: ['sbs.hex_ident'] },
  receiverId: { name: 'receiver_id', type: 'string', sources: ['header.ClientID'] },
  receiverLatitude: { name: 'receiver_latitude', type: 'double', sources: SITE },
  receiverLongitude: { name: 'receiver_longitude', type: 'double', sources: SITE },
  transmissionType: { name: 'transmission_type', type: 'long', sources: ['sbs.transmission_type'] },
  callsign: { name: 'callsign', type: 'string', sources: ['sbs.callsign'] },
  altitudeFt: { name: 'altitude', type: 'long', sources: ['sbs.altitude'] },
  geometricAltitudeFt: { name: 'geometric_altitude', type: 'long', sources: ['sbs.altitude'] },
  groundSpeedKt: { name: 'ground_speed', type: 'double', sources: ['sbs.ground_speed'] },
  trackDeg: { name: 'track', type: 'double', sources: ['sbs.track'] },
  latitude: { name: 'latitude', type: 'double', sources: ['sbs.latitude'] },
  longitude: { name: 'longitude', type: 'double', sources: ['sbs.longitude'] },
  source: { name: 'position_source', type: 'string', sources: ['sbs.message_type'] },
  verticalRateFpm: { name: 'vertical_rate', type: 'long', sources: ['sbs.vertical_rate'] },
  squawk: { name: 'squawk', type: 'string', sources: ['sbs.squawk'] },
  alert: { name: 'alert', type: 'boolean', sources: ['sbs.alert'] },
  emergency: { name: 'emergency', type: 'boolean', sources: ['sbs.emergency', 'sbs.squawk'] },
  spi: { name: 'spi', type: 'boolean', sources: ['sbs.spi'] },
  onGround: { name: 'is_on_ground', type: 'boolean', sources: ['sbs.is_on_ground'] },
  confirmed: { name: 'confirmed', type: 'boolean', sources: [...POSITION, ...STAMPS] },
  rangeKm: { name: 'range_km', type: 'double', sources: [...POSITION, ...SITE] },
  bearingDeg: { name: 'bearing', type: 'double', sources: [...POSITION, ...SITE] },
  h3: { name: 'h3', type: 'string', sources: POSITION },
  appliedChecks: { name: 'applied_checks', type: 'long', sources: RECORD },
  failedChecks: { name: 'failed_checks', type: 'long', sources: RECORD },
  checkDetails: { name: 'check_details', type: 'string', sources: RECORD },
  raw: { name: 'raw', type: 'string', sources: ['value'] },
  rawBase64: { name: 'raw_base64', type: 'string', sources: ['value'] },
  headers: { name: 'raw_headers', type: 'string', sources: ['headers'] },
  topic: { name: 'raw_topic', type: 'string', sources: ['topic'] },
  epoch: { name: 'raw_epoch', type: 'string', sources: ['topic'] },
  partition: { name: 'raw_partition', type: 'long', sources: ['partition'] },
  offset: { name: 'raw_offset', type: 'long', sources: ['offset'] },
  recordedAtMs: { name: 'raw_timestamp', type: 'long', sources: ['timestamp'] },
  // Not in the JSON: it is the enriched record's own timestamp, under the name that Druid gives it.
  processedAtMs: { name: 'kafka.timestamp', type: 'long', sources: [] },
  transformVersion: { name: 'transform_version', type: 'string', sources: [] },
  recalled: { name: 'recalled', type: 'string', sources: RECORD },
};
