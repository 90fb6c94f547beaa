import { resolve } from 'node:path';

/** The link signs every other token, so output that may reach a log gets the command that prints it. */
export function describeOperatorLink(operatorLink: string, dataDirectory: string): string {
  if (process.stdout.isTTY) return operatorLink;
  return `contrail token link --data ${quoteShellArgument(resolve(dataDirectory))}`;
}

function quoteShellArgument(argument: string): string {
  return /^[\w./-]+$/.test(argument) ? argument : `'${argument.replaceAll("'", "'\\''")}'`;
}
