import { Ctx, Field, FieldResolver, ObjectType, Resolver, Root } from 'type-graphql';
import { type Verification, type VerificationOutcome, verifyMessages } from '../../ingest/audit/verify-messages.js';
import type { Message } from '../../src/model/message.js';
import { defineEnum } from '../basics/define-enum.js';
import type { Context } from '../context.js';
import { defineLoader } from '../define-loader.js';
import { MessageType } from '../messages/message-type.js';

const OutcomeEnum = defineEnum<VerificationOutcome>('VerificationOutcome', 'How a message compares with its record.', {
  MATCHES: 'The raw record gives exactly what is stored.',
  DIFFERS: 'What is stored is not what the raw record gives.',
  RAW_EXPIRED: 'The raw log no longer holds the record.',
  OTHER_VERSION: 'The line and its headers match, but another version of the transform made the message.',
});

@ObjectType('Verification', { description: 'A stored message, checked against the raw log.' })
class VerificationType implements Verification {
  @Field(() => OutcomeEnum, { description: 'The verdict.' })
  outcome!: VerificationOutcome;

  @Field(() => [String], { description: 'Each column that differs, with both values.' })
  differences!: string[];
}

const loadVerification = defineLoader<Message, Verification>(({ log }, messages) => verifyMessages(log, messages));

@Resolver(() => MessageType)
export class VerificationResolver {
  @FieldResolver(() => VerificationType, {
    nullable: true,
    description: 'Reads the record back from the raw log, runs the transform again, and compares both with the store.',
  })
  verify(@Root() message: Message, @Ctx() context: Context): Promise<Verification> {
    return loadVerification(context, message);
  }
}
