import { randomUUID } from 'node:crypto';
import type { Control, ControlReader } from '../src/log/log.js';

const PREFIX = 'action/';

export type OperatorActionKind = 'PIPELINE' | 'IMPORT' | 'TOKEN_ISSUE' | 'TOKEN_REVOCATION';

export interface OperatorAction {
  /** Ids sort by time. */
  id: string;
  kind: OperatorActionKind;
  timeMs: number;
  actor: string;
  action: string;
}

/** `kind` defaults to PIPELINE. */
type StoredAction = Omit<OperatorAction, 'id' | 'kind'> & { kind?: OperatorActionKind };

let sequence = 0;

/** Each action has a key of its own, so that no process overwrites another's. */
export async function recordAction(control: Control, action: StoredAction): Promise<void> {
  const order = `${new Date(action.timeMs).toISOString()}-${String(sequence++).padStart(6, '0')}`;
  await control.set(`${PREFIX}${order}-${randomUUID().slice(0, 8)}`, action);
}

/** Newest first. */
export async function listActions(control: ControlReader): Promise<OperatorAction[]> {
  const entries = await control.list<StoredAction>(PREFIX);
  return entries
    .map(([key, action]) => ({ id: key.slice(PREFIX.length), ...action, kind: action.kind ?? 'PIPELINE' }))
    .reverse();
}
