import type { Evidence } from './evidence.js';

const PLACEHOLDERS = [
  // What stands in for a missing header, and what a shell makes of a missing value.
  /^(unknown|null|undefined|none|)$/i,
  // Default host names, which many people use as the id.
  /^(localhost|raspberrypi|piaware)$/i,
  // What examples say.
  /^(change[-_ ]?me|default|example|todo|x{3,}|((my|your)[-_ ]?)?(client|receiver|station)[-_ ]?(id|name)?)$/i,
  // A template or a shell variable that was never filled in.
  /^(<.*>|\$\{?\w+\}?|\{\{.*\}\})$/,
];

export function placeholderId({ id, intake }: Evidence): string | null {
  if (intake.messageCount === 0 || !PLACEHOLDERS.some((pattern) => pattern.test(id.trim()))) return null;
  return (
    `"${id}" is a default or a placeholder, so every site that leaves it unchanged counts as this one receiver. ` +
    'Set ClientID, or --receiver, to a name of its own.'
  );
}
