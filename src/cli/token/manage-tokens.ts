import { flushPendingTokens, listPendingTokenPaths } from '../../server/access/pending-tokens.js';
import { findLocalServer } from '../../server/local-server.js';
import { type Ask, askPages } from '../audit/ask.js';
import { type ApiSettings, withApi } from '../audit/with-api.js';
import { openBackend } from '../backend.js';
import { createLogger } from '../create-logger.js';
import { badSetting } from '../setting.js';

export interface RevokeSettings extends ApiSettings {
  receiver?: string;
  name?: string;
}

interface TokenNode {
  name: string;
  role: string;
  receiverId: string | null;
  issuedAt: string;
  expiresAt: string | null;
  revokedAt: string | null;
}

const PAGE_SIZE = 1000;
const COLUMN_TITLES = ['NAME', 'ROLE', 'RECEIVER', 'ISSUED', 'EXPIRES', 'REVOKED'];
const TOKENS = `query ($first: Int!, $after: String) {
  page: tokens(first: $first, after: $after) {
    nodes { name role receiverId issuedAt expiresAt revokedAt }
    pageInfo { hasNextPage endCursor }
  }
}`;
const REVOKE_TOKENS = `mutation ($by: TokenClaim!, $value: String!) {
  revokeTokens(by: $by, value: $value) { time recordedTokenCount }
}`;

export async function printTokenList(settings: ApiSettings): Promise<void> {
  const pages = await withTokenApi(settings, (ask) =>
    Array.fromAsync(askPages<TokenNode>(ask, TOKENS, { first: PAGE_SIZE })),
  );
  const rows = pages
    .flat()
    .map(({ name, role, receiverId, issuedAt, expiresAt, revokedAt }) => [
      formatClaim(name),
      role.toLowerCase(),
      receiverId === null ? '-' : formatClaim(receiverId),
      issuedAt,
      expiresAt ?? 'never',
      revokedAt ?? '-',
    ]);
  rows.unshift(COLUMN_TITLES);
  const widths = COLUMN_TITLES.map((_, index) => rows.reduce((width, row) => Math.max(width, row[index].length), 0));
  for (const row of rows)
    console.log(
      row
        .map((cell, index) => cell.padEnd(widths[index]))
        .join('  ')
        .trimEnd(),
    );
}

export async function revokeSelectedTokens(settings: RevokeSettings): Promise<void> {
  const { receiver, name } = settings;
  // An empty name is valid: `contrail token --name ''` issues a token that has one.
  const value = receiver ?? name;
  if (value === undefined || receiver === '') throw badSetting('Give --receiver ID or --name NAME.');
  const by = receiver === undefined ? 'NAME' : 'RECEIVER';
  const { revokeTokens } = await withTokenApi(settings, (ask) =>
    ask<{ revokeTokens: { time: string; recordedTokenCount: number } }>(REVOKE_TOKENS, { by, value }),
  );
  const { time, recordedTokenCount } = revokeTokens;
  const subject = `${by === 'NAME' ? 'named' : 'of receiver'} ${formatClaim(value)}`;
  console.log(
    `Revoked the tokens ${subject} issued up to ${time}: ${recordedTokenCount} recorded, and any with no record.`,
  );
  if (recordedTokenCount === 0)
    console.error(
      'No valid recorded token matched. Tokens of release 0.1.0 have no record; for any other, check the spelling with `contrail token list`.',
    );
  if (name === 'operator') console.error('The operator token itself stays valid. To withdraw it, change it.');
}

/** With no server to do it, moves the pending token records to the control store first. */
async function withTokenApi<Result>(settings: ApiSettings, work: (ask: Ask) => Promise<Result>): Promise<Result> {
  const { server, kafka, data } = settings;
  if (!server && !(await findLocalServer(data))) {
    if (!kafka) console.error(`No server is running on ${data}, so this applies to its embedded store.`);
    if ((await listPendingTokenPaths(data)).length > 0) {
      const backend = await openBackend(settings, createLogger({ logLevel: 'warn' }));
      // An unreadable record must not prevent a revocation.
      await flushPendingTokens(data, backend.log.control).catch((error: Error) => console.error(error.message));
      await backend.close();
    }
  }
  return withApi(settings, work);
}

/** Quotes a value that could be misread as several columns or rows, or as a terminal control sequence. */
function formatClaim(value: string): string {
  if (/^[^\s"\p{C}]+$/u.test(value) && value !== '-') return value;
  return JSON.stringify(value).replace(/\p{C}/gu, (character) => `\\u{${character.codePointAt(0)!.toString(16)}}`);
}
