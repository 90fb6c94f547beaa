// The record batch, as in https://kafka.apache.org/documentation/#recordbatch

export const MAGIC = 2;

/** The base offset and the length itself come before the bytes that the length counts. */
export const LENGTH_END = 12;
/** The checksum covers everything after itself. */
export const CHECKSUM_END = 21;
export const HEADER_END = 61;

export const CODEC_BITS = 0b111;
export const LOG_APPEND_TIME_BIT = 1 << 3;
export const TRANSACTIONAL_BIT = 1 << 4;
export const CONTROL_BIT = 1 << 5;
