import { COPY_MEMORY_MS } from '../model/fusion/copies.js';
import { STATE_EXPIRY_MS } from '../model/fusion/fields.js';
import { LIVE_TIME_SOURCES, type Message } from '../model/message.js';
import type { Reading } from '../model/report.js';

/** Several times a real line with its headers. */
const KEPT_CHARACTERS = 1024;
/** Each state holds its receivers' ids, so a flood of long ones would multiply. */
const RECEIVER_ID_CHARACTERS = 512;

export function isFromLiveFeed({ timeSource, receiverId }: Message): boolean {
  return LIVE_TIME_SOURCES.includes(timeSource) && receiverId.length <= RECEIVER_ID_CHARACTERS;
}

/** A backlog is of no use to the sky. Nor, when the sky is refilled, is much of the log: only labels last that long. */
export function isOfUse(message: Message, nowMs: number): boolean {
  if (message.status !== 'ACCEPTED' || message.processedAtMs - message.timeMs >= STATE_EXPIRY_MS) return false;
  return (
    nowMs - message.timeMs < STATE_EXPIRY_MS + COPY_MEMORY_MS || message.callsign !== null || message.squawk !== null
  );
}

/** States keep their messages, for provenance. A bulky one is kept without its text, which is then looked up by its key. */
export function toKeep(message: Message): Reading {
  if (message.headers.length + (message.raw?.length ?? 0) <= KEPT_CHARACTERS) return message;
  const { raw: _raw, rawBase64: _rawBase64, headers: _headers, checkDetails: _checkDetails, ...reading } = message;
  return reading;
}
