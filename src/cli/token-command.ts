import { Command, InvalidArgumentError, Option } from 'commander';
import { ContrailError } from '../model/contrail-error.js';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '../model/period.js';
import { type Role, ROLES } from '../model/role.js';
import { buildOperatorLink, findLocalServer } from '../server/local-server.js';
import { type ApiSettings, apiSettings } from './audit/with-api.js';
import { dataSetting } from './backend.js';
import { operatorTokenSetting } from './server-settings.js';
import { addSettings, httpUrl, setting } from './setting.js';
import type { IssueSettings } from './token/issue-token.js';
import type { RevokeSettings } from './token/manage-tokens.js';

const UNITS_MS: Record<string, number> = { s: SECOND_MS, m: MINUTE_MS, h: HOUR_MS, d: DAY_MS };

const EXAMPLES = `
Examples:
  contrail token --role auditor --name quarterly-audit --expires 14d
  contrail token --role feeder --receiver dublin-roof
  CONTRAIL_TOKEN=... contrail token --role viewer --server https://contrail.example.com
  contrail token list
  contrail token revoke --receiver dublin-roof

A token is signed with the operator token, so every server that has that one accepts it,
and changing the operator token revokes all of them.`;

export function tokenCommand(): Command {
  const command = new Command('token').description('issue, list and revoke tokens');
  const issue = command
    .command('issue', { isDefault: true })
    .description('issue a token, and print it (the default command)')
    .addOption(
      new Option('--role <role>', 'viewer, auditor, operator or feeder').argParser(parseRole).makeOptionMandatory(),
    )
    .option('--receiver <id>', 'the one receiver that a feeder may send as')
    .option('--name <name>', "who it is for, as the operators' action log will say (default: the role or receiver)")
    .option(
      '--expires <time>',
      'such as 15m, 12h, 30d or never (default: 90d, and never for a feeder)',
      parseLifetimeMs,
    )
    .addOption(dataSetting)
    .addOption(setting('--server <url>', 'a server whose operator token is in CONTRAIL_TOKEN', httpUrl))
    .addOption(operatorTokenSetting)
    .action(async (settings: IssueSettings) => (await import('./token/issue-token.js')).issueToken(settings));

  const list = command
    .command('list')
    .description('list the recorded tokens, newest first')
    .action(async (settings: ApiSettings) => (await import('./token/manage-tokens.js')).printTokenList(settings));
  addSettings(list, apiSettings);

  const revoke = command
    .command('revoke')
    .description('revoke every token issued so far for a receiver or a name')
    .addOption(new Option('--receiver <id>', "revoke this receiver's feeder tokens").conflicts('name'))
    .option('--name <name>', 'revoke the tokens with this name; one issued without --name has its receiver or role')
    .action(async (settings: RevokeSettings) =>
      (await import('./token/manage-tokens.js')).revokeSelectedTokens(settings),
    );
  addSettings(revoke, apiSettings);

  command
    .command('link')
    .description("print the running server's link to the map, which carries the operator token")
    .addOption(dataSetting)
    .action(printOperatorLink);

  return command.addHelpText('after', () => `\n${issue.helpInformation()}${EXAMPLES}`);
}

async function printOperatorLink({ data }: { data: string }): Promise<void> {
  const running = await findLocalServer(data);
  if (!running) throw new ContrailError('UNAVAILABLE', `No server is running on --data ${data}.`);
  console.log(buildOperatorLink(running));
}

function parseRole(text: string): Role {
  const found = ROLES.find((name) => name === text.toUpperCase());
  if (found) return found;
  throw new InvalidArgumentError('Give viewer, auditor, operator or feeder.');
}

function parseLifetimeMs(text: string): number {
  if (text === 'never') return Infinity;
  const [, count, unit] = /^([1-9]\d{0,4})([smhd])$/.exec(text) ?? [];
  if (unit) return Number(count) * UNITS_MS[unit];
  throw new InvalidArgumentError('Give a number and one of s, m, h and d, such as 30d; or never.');
}
