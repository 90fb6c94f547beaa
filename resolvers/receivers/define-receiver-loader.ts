import type { Clock } from '../../src/model/period.js';
import type { Reader } from '../../src/store/store.js';
import type { Context } from '../context.js';
import { defineLoader } from '../define-loader.js';

/** A question about one receiver that, within an execution, is put once for all the receivers that it is asked of. */
export function defineReceiverLoader<Answer, Question = void>(
  ask: (reader: Reader, receiverIds: readonly string[], question: Question, clock: Clock) => Promise<Answer[]>,
): (context: Context, receiverId: string, question: Question) => Promise<Answer> {
  type Key = { receiverId: string; question: Question };
  const load = defineLoader<Key, Answer>(async ({ reader, clock }, keys) => {
    const answers = new Map<Key, Answer | Error>();
    const answerAlike = async (alike: Key[]): Promise<void> => {
      const receiverIds = alike.map((key) => key.receiverId);
      // A question that is refused must leave the others be.
      const each = await ask(reader, receiverIds, alike[0].question, clock).catch((error: Error) =>
        alike.map(() => error),
      );
      alike.forEach((key, index) => answers.set(key, each[index]));
    };
    await Promise.all(Array.from(Map.groupBy(keys, (key) => JSON.stringify(key.question)).values(), answerAlike));
    return keys.map((key) => answers.get(key)!);
  }, JSON.stringify);
  return (context, receiverId, question) => load(context, { receiverId, question });
}
