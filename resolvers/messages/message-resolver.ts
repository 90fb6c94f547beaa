import { FieldResolver, ID, Resolver, Root } from 'type-graphql';
import { type Check, checkBit, CHECKS } from '../../src/model/check.js';
import type { Point } from '../../src/model/geometry.js';
import type { Message } from '../../src/model/message.js';
import { PointType } from '../basics/point-type.js';
import { ReceiverType } from '../receivers/receiver-type.js';
import { MESSAGE_ID } from './load-message.js';
import { MessageType } from './message-type.js';
import { CheckResult, Header, LogPosition } from './record-types.js';

@Resolver(() => MessageType)
export class MessageResolver {
  @FieldResolver(() => ID, { description: "Stands for the record's place in the raw log." })
  id(@Root() { timeMs, epoch, partition, offset }: Message): string {
    return MESSAGE_ID.encode(timeMs, epoch, partition, offset);
  }

  @FieldResolver(() => ReceiverType, { description: 'Who sent it, by its own word.' })
  receiver(@Root() message: Message): ReceiverType {
    return { id: message.receiverId };
  }

  @FieldResolver(() => PointType, { nullable: true, description: 'Where the receiver stood, as this record declares.' })
  receiverLocation(@Root() { receiverLatitude: latitude, receiverLongitude: longitude }: Message): Point | null {
    return latitude === null || longitude === null ? null : { latitude, longitude };
  }

  @FieldResolver(() => String, { description: "The record's value as UTF-8 text; of an oversized one, a prefix." })
  raw(@Root() message: Message): string {
    return message.raw ?? '';
  }

  @FieldResolver(() => String, { description: 'The same, byte for byte, in Base64.' })
  rawBase64(@Root() message: Message): string {
    return message.rawBase64 ?? Buffer.from(message.raw ?? '').toString('base64');
  }

  @FieldResolver(() => [Header], { description: "The record's headers, in order." })
  headers(@Root() message: Message): Header[] {
    const pairs: [string, string | null][] = JSON.parse(message.headers);
    return pairs.map(([key, value]) => ({ key, value }));
  }

  @FieldResolver(() => LogPosition, { description: 'Where the record stands in the raw log.' })
  logPosition(@Root() message: Message): LogPosition {
    return message;
  }

  @FieldResolver(() => [CheckResult], { description: 'Every check, with what it found.' })
  checks(@Root() message: Message): CheckResult[] {
    const details: Partial<Record<Check, string>> = JSON.parse(message.checkDetails ?? '{}');
    return CHECKS.map((check) => ({
      check,
      passed: message.appliedChecks & checkBit(check) ? !(message.failedChecks & checkBit(check)) : null,
      detail: details[check] ?? null,
    }));
  }
}
