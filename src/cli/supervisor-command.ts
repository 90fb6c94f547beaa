import { Command } from 'commander';
import { type BackendSettings, backendSettings } from './backend.js';
import { logLevelSetting, type LogSettings } from './create-logger.js';
import { addSettings } from './setting.js';
import type * as actions from './supervisor-actions.js';

export type SupervisorCommandSettings = BackendSettings & LogSettings & { yes?: boolean };

const EXAMPLES = `
Give these commands the settings that the server has: CONTRAIL_* variables do that for both at once.

Examples:
  export CONTRAIL_KAFKA=localhost:9092 CONTRAIL_DRUID=http://localhost:8888
  contrail supervisor status
  contrail supervisor plan --retention 30
  contrail supervisor apply --retention 30
  contrail supervisor suspend adsb-json-cells`;

const SUBCOMMANDS: Record<keyof typeof actions.ACTIONS, string> = {
  plan: 'show how Druid differs from the declared tables and the settings; exits with 2 if it does',
  apply: 'make those changes, and restart nothing that has none',
  status: 'show state, lag, parse errors and drift; exits with 2 unless all are healthy',
  suspend: 'publish what has been read, and stop reading',
  resume: 'read on from there',
  terminate: 'remove supervisors; their tables and offsets stay',
  reset: 'forget offsets: all, after the enriched topic was recreated, or those of the supervisors named',
};

export function supervisorCommand(): Command {
  const command = new Command('supervisor').description("manage Druid's supervisors").addHelpText('afterAll', EXAMPLES);
  for (const [name, description] of Object.entries(SUBCOMMANDS) as [keyof typeof SUBCOMMANDS, string][]) {
    const subcommand = command
      .command(name)
      .description(description)
      .argument('[id...]', 'supervisors, which are named as their tables are (default: all five)')
      .action(async (ids: string[], settings: SupervisorCommandSettings) => {
        const { runSupervisorAction } = await import('./supervisor-actions.js');
        await runSupervisorAction(name, ids, settings);
      });
    // Not a variable: one that is left set would answer for ever.
    if (name === 'terminate' || name === 'reset') subcommand.option('--yes', 'do not ask first');
    addSettings(subcommand, [...backendSettings, logLevelSetting]);
  }
  return command;
}
