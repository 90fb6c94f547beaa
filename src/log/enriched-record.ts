import { ContrailError } from '../model/contrail-error.js';
import { FORMAT_VERSION, MESSAGE_FIELDS } from '../model/message-fields.js';
import type { Message } from '../model/message.js';
import { JsonMember, WORD_BYTES } from './json-member.js';

/** Holds `FORMAT_VERSION` in every enriched record. Records of other programs lack it. */
export const FORMAT_FIELD = 'contrail_format';

const KEYS = Object.keys(MESSAGE_FIELDS) as (keyof Message)[];
const WRITTEN_KEYS = KEYS.filter((key) => key !== 'processedAtMs');
const KEY_BY_NAME = new Map(WRITTEN_KEYS.map((key) => [MESSAGE_FIELDS[key].name, key]));
const MEMBERS = new Map<string, JsonMember>(WRITTEN_KEYS.map((key) => [key, new JsonMember(MESSAGE_FIELDS[key].name)]));
const OPENING = `{"${FORMAT_FIELD}":${FORMAT_VERSION}`;
const CLOSING_BRACE = 0x7d;

/** Parsed, because V8 turns an object that gains this many keys one by one into a slow dictionary. */
const BLANK = JSON.parse(`{${KEYS.map((key) => `"${key}":null`).join()}}`) as Record<keyof Message, unknown>;

/** The members in the order of the last message's keys. `for...in` reads values several times faster than look-ups do. */
const order: { key: string; member: JsonMember | undefined }[] = [];
let output = Buffer.from(OPENING);
let outputWords = new DataView(new ArrayBuffer(0));

/** The enriched record's value: one line of JSON, without the null fields. The next call writes over it. */
export function encodeEnriched(message: Message): Buffer {
  let length = OPENING.length;
  let index = 0;
  for (const key in message) {
    if (order[index]?.key !== key) order[index] = { key, member: MEMBERS.get(key) };
    const { member } = order[index++];
    const value = message[key as keyof Message];
    if (value === null || !member) continue;
    member.set(value);
    if (length + member.length + WORD_BYTES > output.length) growOutput(2 * (length + member.length));
    member.copyTo(outputWords, length);
    length += member.length;
  }
  output[length] = CLOSING_BRACE;
  return output.subarray(0, length + 1);
}

function growOutput(sizeBytes: number): void {
  output = Buffer.concat([output], sizeBytes);
  outputWords = new DataView(output.buffer, output.byteOffset, output.length);
}

/** The message in an enriched record that the log stamped at `processedAtMs`. Refuses any other shape or version. */
export function decodeEnriched(json: string, processedAtMs: number): Message {
  const fields = parseFields(json);
  const version = fields?.[FORMAT_FIELD];
  if (version !== FORMAT_VERSION) throw refusal(version);
  const message = { ...BLANK };
  for (const name in fields) {
    const key = KEY_BY_NAME.get(name);
    if (key) message[key] = fields[name];
  }
  message.processedAtMs = processedAtMs;
  return message as Message;
}

/** Whether a record's value has the mark of any version of Contrail. */
export function isOurs(json: string): boolean {
  return typeof parseFields(json)?.[FORMAT_FIELD] === 'number';
}

function parseFields(json: string): Record<string, unknown> | null {
  try {
    return JSON.parse(json) as Record<string, unknown> | null;
  } catch {
    return null;
  }
}

function refusal(version: unknown): ContrailError {
  return new ContrailError(
    'UNAVAILABLE',
    typeof version === 'number'
      ? `The enriched topic holds records of format ${version}, and this Contrail reads format ${FORMAT_VERSION}. Run the same version everywhere.`
      : 'The enriched topic holds records that Contrail did not write. Give Contrail a topic of its own with --json-topic.',
  );
}
