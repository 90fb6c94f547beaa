import protocolErrors from 'kafkajs/src/protocol/error.js';
import { ContrailError } from '../../../model/contrail-error.js';

const ERRORS = [
  ...protocolErrors.errorCodes,
  // Newer than kafkajs.
  { code: 100, type: 'UNKNOWN_TOPIC_ID', retriable: true },
  { code: 103, type: 'INCONSISTENT_TOPIC_ID', retriable: true },
];

/** What an operator can do about the refusals that do not pass by themselves. */
const ADVICE: Readonly<Record<string, string>> = {
  SASL: 'Kafka refused the login. Check --kafka-sasl, --kafka-username and CONTRAIL_KAFKA_PASSWORD.',
  INVALID_TIMESTAMP: "Kafka refused records for their timestamps. Set this machine's clock.",
  MESSAGE_TOO_LARGE: "Kafka refused a batch for its size. Keep the topic's max.message.bytes at 1 MB or more.",
};

/** Kafka refused a request or did not answer it. The message names no address or secret; the cause may name an address. */
export class KafkaError extends ContrailError {
  constructor(
    /** The protocol's name for the error, or `SASL`, or `CONNECTION`. */
    readonly type: string,
    /** Whether the broker expects the same request to succeed shortly. */
    readonly passing: boolean,
    message = ADVICE[type] ?? `Kafka answered ${type}.`,
    options?: ErrorOptions,
  ) {
    super('UNAVAILABLE', message, { ...options, reason: type === 'INVALID_TIMESTAMP' ? 'CLOCK_AHEAD' : undefined });
  }

  static ofCode(errorCode: number, access?: { operation: string; topic: string }): KafkaError {
    const known = ERRORS.find(({ code }) => code === errorCode);
    if (access && known?.type === 'TOPIC_AUTHORIZATION_FAILED') {
      const message = `Kafka denied ${access.operation} on topic ${access.topic}. Grant it with kafka-acls.sh.`;
      return new KafkaError(known.type, false, message);
    }
    return new KafkaError(known?.type ?? `error ${errorCode}`, known?.retriable ?? false);
  }

  /** Of anything that kafkajs throws. */
  static of(thrown: unknown): KafkaError {
    if (thrown instanceof KafkaError) return thrown;
    const { errors, ...outer } = thrown as Thrown;
    const { name, type, code, retriable = false } = errors?.[0] ?? outer;
    if (name === 'KafkaJSSASLAuthenticationError' || type?.includes('SASL')) return new KafkaError('SASL', false);
    if (type) return new KafkaError(type, retriable);
    const message = `Kafka cannot be reached (${code ?? 'no answer'}). Check that it runs, and --kafka and its TLS and SASL settings.`;
    return new KafkaError('CONNECTION', false, message, { cause: thrown });
  }

  static is(error: unknown, ...types: string[]): boolean {
    return error instanceof KafkaError && types.includes(error.type);
  }
}

interface Thrown {
  name?: string;
  type?: string;
  code?: string | number;
  retriable?: boolean;
  errors?: Thrown[];
}
