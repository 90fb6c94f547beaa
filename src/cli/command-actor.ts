import { hostname, userInfo } from 'node:os';

/** The `actor` that `operatorActions` shows for a command. */
export function getCommandActor(): string {
  return `${getUserName()}@${hostname()} (command line)`;
}

/** A container's user often has no name. */
function getUserName(): string {
  try {
    return userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`;
  }
}
