import { InvalidArgumentError, type Option } from 'commander';
import { ContrailError } from '../model/contrail-error.js';
import { type Role, ROLES } from '../model/role.js';
import { LIMITS } from '../server/limits.js';
import { httpUrl, setting, wholeNumber } from './setting.js';

const MOST_PROXIES = 10;

export const operatorTokenSetting = setting(
  '--operator-token <token>',
  "the operator's token, which also signs all others; give it as the variable, which `ps` does not show " +
    '(default: one made and kept in the data folder)',
  operatorToken,
);

/** The flags behind `ServerSettings`, apart from --data and --demo, which other parts share. */
export const serverSettings: Option[] = [
  setting('--host <address>', 'the address to listen on', address).default('127.0.0.1'),
  setting('--port <number>', 'the port to listen on; 0 takes a free one', wholeNumber(0, 65_535)).default(4000),
  operatorTokenSetting,
  setting(
    '--anonymous <role>',
    'the role of callers with no token: viewer, auditor, operator or none ' +
      '(default: auditor under --demo, else viewer on a loopback address with no proxy, else none)',
    anonymousRole,
  ),
  setting('--allowed-origins <origins>', 'web pages, besides local ones, that may call the API; or *', listOf(origin)),
  setting('--allowed-hosts <names>', 'the names, besides local ones, under which it is reached', listOf(hostName)),
  setting(
    '--trusted-proxies <count>',
    'how many proxies in front append to X-Forwarded-For',
    wholeNumber(0, MOST_PROXIES),
  ),
  setting('--requests-per-second <count>', 'for each caller, operators apart', wholeNumber(1, 1_000_000)).default(
    LIMITS.requestsPerSecond,
  ),
  setting(
    '--query-workers <count>',
    'history operations that run at once, each in a thread',
    wholeNumber(1, 256),
  ).default(LIMITS.queryWorkers),
  setting('--query-memory <mb>', 'the memory that one history operation may take', wholeNumber(128, 65_536)).default(
    LIMITS.queryMemoryMb,
  ),
  setting('--jwks-url <url>', "an identity provider's keys, to accept its JWTs", exactUrl),
  setting('--jwt-issuer <issuer>', 'the `iss` that those JWTs must have'),
  setting('--jwt-audience <audience>', 'the `aud` that those JWTs must have'),
  setting('--jwt-role-claim <claim>', 'the claim that holds their role or roles').default('role'),
  setting('--map-style <url>', "a MapLibre style for the map's background (default: an offline one)", exactUrl),
];

/** A trailing slash stays: some providers publish their keys under one, and a redirect to it would not be followed. */
function exactUrl(text: string): string {
  httpUrl(text);
  return text;
}

/** An empty one would mean every interface. */
function address(text: string): string {
  if (/^[\w.:%-]+$/.test(text)) return text;
  throw new InvalidArgumentError('Give an address, such as 127.0.0.1, 0.0.0.0 or ::1.');
}

/** Empty, as Compose passes an unset variable, is none. It does not throw commander's error, which prints the value. */
function operatorToken(text: string): string | undefined {
  if (/^[!-~]*$/.test(text.trim())) return text.trim() || undefined;
  throw new ContrailError('BAD_USER_INPUT', '--operator-token must be ASCII with no spaces, to travel in a header.');
}

function anonymousRole(text: string): Role | 'none' {
  if (text.toLowerCase() === 'none') return 'none';
  // A feeder is one receiver, and only a token can say which.
  const role = ROLES.find((name) => name === text.toUpperCase() && name !== 'FEEDER');
  if (role) return role;
  throw new InvalidArgumentError('Give viewer, auditor, operator or none.');
}

function listOf(parse: (text: string) => string): (text: string) => string[] {
  return (text) => text.split(',').map((item) => parse(item.trim()));
}

function origin(text: string): string {
  if (text === '*') return text;
  if (/^https?:\/\/[^/*]+\/?$/.test(text) && URL.canParse(text)) return new URL(text).origin;
  throw new InvalidArgumentError('Give origins with no path, between commas, such as https://app.example.com.');
}

function hostName(text: string): string {
  if (/^([\w.-]+|\[[\da-f:]+\])$/i.test(text)) return text.toLowerCase();
  throw new InvalidArgumentError('Give names with no scheme or port, between commas, such as api.example.com.');
}
