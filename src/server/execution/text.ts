/**
 * A list that had to wait arrives as its items. Joining them there would take one turn of the promise queue more than
 * graphql-js takes, and the turns decide which errors are reported, and in which order.
 */
export type Settled = string | readonly Settled[];

/** JSON, or its promise. */
export type Text = string | Promise<Settled>;
export type ObjectText = string | Promise<string>;

/** With `+`, where `join` would copy: V8 links the pieces, and copies a whole answer once, when it is sent. */
export function settledText(settled: Settled): string {
  if (typeof settled === 'string') return settled;
  let text = '[';
  for (let index = 0; index < settled.length; index++)
    text = (index > 0 ? `${text},` : text) + settledText(settled[index]);
  return `${text}]`;
}

export function isPromise(value: unknown): value is Promise<unknown> {
  return typeof value === 'object' && value !== null && typeof (value as Promise<unknown>).then === 'function';
}
