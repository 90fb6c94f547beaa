import { type Command, InvalidArgumentError, Option } from 'commander';
import { ContrailError } from '../model/contrail-error.js';
import type { Point } from '../model/geometry.js';
import { parseInstant } from '../model/parse-instant.js';

/**
 * A flag that can also be given as a variable: `--druid-overlord` as CONTRAIL_DRUID_OVERLORD. A `parse` that throws
 * InvalidArgumentError stops the start with one line that names the flag.
 */
export function setting<Value>(flags: string, description: string, parse?: (text: string) => Value): Option {
  const option = new Option(flags, description);
  option.env(`CONTRAIL_${option.name().toUpperCase().replaceAll('-', '_')}`);
  return parse ? option.argParser(parse) : option;
}

/** A flag with no value. Commander takes any value of its variable for "on", even "false", so that one is unset here. */
export function switchSetting(flag: string, description: string): Option {
  const option = setting(flag, description);
  if (/^(|0|false|no|off)$/i.test(process.env[option.envVar!] ?? '')) delete process.env[option.envVar!];
  return option;
}

/** For settings that are wrong together, or whose fault shows only later. */
export function badSetting(message: string): ContrailError {
  return new ContrailError('BAD_USER_INPUT', message);
}

export function addSettings(command: Command, options: readonly Option[]): Command {
  for (const option of options) command.addOption(option);
  return command;
}

export function wholeNumber(least: number, most: number): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${least} to ${most}.`);
  };
}

/** Without a trailing slash, so that a path can follow. */
export function httpUrl(text: string): string {
  if (/^https?:\/\//.test(text) && URL.canParse(text)) return text.replace(/\/+$/, '');
  throw new InvalidArgumentError('Give a URL that starts with http:// or https://.');
}

export function location(text: string): Point {
  const [, latitude, longitude] = (/^\s*(-?\d+(?:\.\d+)?)\s*,\s*(-?\d+(?:\.\d+)?)\s*$/.exec(text) ?? []).map(Number);
  if (Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180) return { latitude, longitude };
  throw new InvalidArgumentError('Give LAT,LON in decimal degrees, such as 53.42,-6.27.');
}

export interface TimeRangeText {
  from: string;
  to: string;
}

export function timeRange(text: string): TimeRangeText {
  const [from, to = '', ...rest] = text.split('/');
  if (rest.length === 0 && (parseInstant(from) ?? NaN) < (parseInstant(to) ?? NaN)) return { from, to };
  throw new InvalidArgumentError('Give FROM/TO with offsets, such as 2026-07-14T00:00:00Z/2026-07-15T00:00:00Z.');
}
