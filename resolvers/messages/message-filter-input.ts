import { Field, ID, InputType } from 'type-graphql';
import type { Check } from '../../src/model/check.js';
import type { MessageFilter } from '../../src/model/message-filter.js';
import type { MessageStatus } from '../../src/model/message.js';
import { CheckEnum } from '../basics/check-enum.js';
import { toAddress } from '../basics/to-address.js';
import { MessageStatusEnum } from './message-enums.js';

@InputType('MessageFilter', { description: 'A message must meet every condition that is given.' })
export class MessageFilterInput {
  @Field(() => [ID], { nullable: true, description: 'About one of these aircraft.' })
  addresses?: string[] | null;

  @Field(() => [ID], { nullable: true, description: 'From one of these receivers.' })
  receiverIds?: string[] | null;

  @Field(() => MessageStatusEnum, { nullable: true, description: 'With this status.' })
  status?: MessageStatus | null;

  @Field(() => CheckEnum, { nullable: true, description: 'That failed this check.' })
  failedCheck?: Check | null;
}

export function toMessageFilter(input: MessageFilterInput | null | undefined): MessageFilter {
  return {
    addresses: input?.addresses?.map((address) => toAddress(address, 'filter.addresses')) ?? null,
    receiverIds: input?.receiverIds ?? null,
    status: input?.status ?? null,
    failedCheck: input?.failedCheck ?? null,
  };
}
