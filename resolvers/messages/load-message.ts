import type { Message, MessageKey } from '../../src/model/message.js';
import { keyText, lookUpMessages } from '../../src/store/messages/look-up-messages.js';
import { opaque } from '../basics/opaque.js';
import { defineLoader } from '../define-loader.js';

/** Time, epoch, partition and offset. */
export const MESSAGE_ID = opaque('message id', ['integer', 'string', 'integer', 'integer']);

export const loadMessage = defineLoader<MessageKey, Message | null>(
  ({ log, reader }, keys) => lookUpMessages(log, reader, keys),
  keyText,
);
