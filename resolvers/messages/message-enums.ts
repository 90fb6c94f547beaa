import type { MessageStatus, TimeSource } from '../../src/model/message.js';
import { defineEnum } from '../basics/define-enum.js';

export const MessageStatusEnum = defineEnum<MessageStatus>('MessageStatus', 'What became of a raw record.', {
  ACCEPTED: 'A line about an aircraft. Fields that failed a check are withheld; the rest is used.',
  REJECTED: 'Not a usable line. Its checks say why.',
  IGNORED: 'A heartbeat, a blank line, or a kind of line that reports nothing about an aircraft.',
});

export const TimeSourceEnum = defineEnum<TimeSource>('TimeSource', "How a message's time was settled.", {
  INFERRED_ZONE: "The line's own stamp, in the zone that the record's timestamp reveals.",
  DECLARED_ZONE: "The line's own stamp, in the zone that its sender named.",
  ASSUMED_UTC: "The line's own stamp, read as UTC because nothing told its zone.",
  RECORD_TIMESTAMP: "The record's timestamp, because the line has no usable stamp.",
  SPREAD: 'Made up: an import spread lines with no stamps evenly over a period.',
});
