import type { ByteReader } from './byte-reader.js';

/**
 * A request in a version that kafkajs lacks, all of which are "flexible": compact types, and tagged fields. The
 * layouts are those of https://kafka.apache.org/protocol#protocol_messages
 */
export interface Request<Answer> {
  apiName: string;
  apiKey: number;
  apiVersion: number;
  /** In parts, so that a batch of records is not copied. */
  body: readonly Uint8Array[];
  /** From after the throttle time if `throttleComesFirst`, and else up to it. */
  read(reader: ByteReader): Answer;
  throttleComesFirst: boolean;
}

export const TOPIC_ID_BYTES = 16;
