import { Command, Option } from 'commander';
import { describeAudit } from './audit/describe-audit.js';
import { type Audit, runAudit } from './audit/run-audit.js';
import { apiSettings, type ApiSettings, withApi } from './audit/with-api.js';
import { addSettings, timeRange, type TimeRangeText, wholeNumber } from './setting.js';

interface AuditSettings extends ApiSettings {
  recorded?: TimeRangeText;
  during?: TimeRangeText;
  sample: number;
  json?: boolean;
}

const HELP = `
Exit status: 0 all is well, 1 the audit could not run, 2 records are missing, doubled or altered,
3 nothing can be proved: the range has no records, or the store is incomplete at present.

Examples:
  contrail audit
  contrail audit --during 2026-07-14T00:00:00Z/2026-07-15T00:00:00Z --sample 10000
  CONTRAIL_TOKEN=... contrail audit --server https://contrail.example.org --json`;

export function auditCommand(): Command {
  const command = new Command('audit')
    .description('reconcile the raw log with the store, and verify a sample of messages')
    .addOption(
      new Option('--during <from/to>', 'only the records with a message time in this range').argParser(timeRange),
    )
    .addOption(
      new Option('--recorded <from/to>', 'only the records received or imported in this range').argParser(timeRange),
    )
    .option('--sample <count>', 'about how many messages to verify', wholeNumber(0, Number.MAX_SAFE_INTEGER), 500)
    .option('--json', 'print the findings as JSON')
    .addHelpText('after', HELP)
    .action(async (settings: AuditSettings) => {
      const audit = await withApi(settings, (ask) => runAudit(ask, settings, settings.sample));
      console.log(settings.json ? JSON.stringify(audit) : describeAudit(audit));
      process.exitCode = exitStatusOf(audit);
    });
  return addSettings(command, apiSettings);
}

function exitStatusOf({ ledger, altered, interrupted }: Audit): number {
  if (ledger.outcome === 'UNBALANCED' || altered.length > 0) return 2;
  return ledger.outcome === 'UNVERIFIABLE' || interrupted ? 3 : 0;
}
