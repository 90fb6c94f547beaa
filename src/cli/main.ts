#!/usr/bin/env node
import './process-environment.js';
import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import { ContrailError } from '../model/contrail-error.js';
import { auditCommand } from './audit-command.js';
import { exportCommand } from './export-command.js';
import { feedCommand } from './feed-command.js';
import { importCommand } from './import-command.js';
import { serveCommand } from './serve-command.js';
import { simulateCommand } from './simulate-command.js';
import { supervisorCommand } from './supervisor-command.js';
import { tokenCommand } from './token-command.js';
import { transformCommand } from './transform-command.js';

const { version, description } = JSON.parse(readFileSync(new URL('../../../package.json', import.meta.url), 'utf8'));

const program = new Command('contrail')
  .description(description)
  .version(version)
  .addCommand(serveCommand())
  .addCommand(importCommand())
  .addCommand(feedCommand())
  .addCommand(transformCommand())
  .addCommand(supervisorCommand())
  .addCommand(auditCommand())
  .addCommand(exportCommand())
  .addCommand(tokenCommand())
  .addCommand(simulateCommand());

try {
  await program.parseAsync();
} catch (error) {
  if (!(error instanceof ContrailError)) throw error;
  program.error(`error: ${error.message}`);
}
