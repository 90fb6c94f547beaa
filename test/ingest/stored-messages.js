/** A receiver's messages in an embedded log, in the order of its offsets. */
export async function storedMessages(log, receiverId) {
  const messages = [];
  const done = new AbortController();
  for await (const batch of log.tail({ sinceMs: 0 }, done.signal)) {
    messages.push(...batch.messages.filter((message) => message.receiverId === receiverId));
    if (batch.caughtUp) break;
  }
  done.abort();
  return messages;
}
