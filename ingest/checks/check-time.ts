import type { Message } from '../../src/model/message.js';
import type { SbsLine } from '../sbs/sbs-line.js';
import { inferOffsetMs } from '../time/infer-offset.js';
import { wallTime } from '../time/wall-time.js';
import type { Declared } from '../transform/read-headers.js';
import type { Recall } from '../transform/recall.js';
import { NOT_APPLICABLE, PASSED, type Verdict } from './verdict.js';

/** Settles the message's time from the line's stamps, unless an import has done so. Without stamps it stays the record's. */
export function checkTime(line: SbsLine, message: Message, declared: Declared, recall: Recall): Verdict {
  const { wallMs, fault } = wallTime(line, message.recordedAtMs);
  if (wallMs === null) return fault ?? NOT_APPLICABLE;
  if (message.timeSource === 'RECORD_TIMESTAMP') {
    const liveOffsetMs = recall.zoneOffsetMs(wallMs, inferOffsetMs(wallMs, message.recordedAtMs));
    message.timeMs = wallMs - (liveOffsetMs ?? declared.zoneOffsetMs ?? 0);
    if (liveOffsetMs !== null) message.timeSource = 'INFERRED_ZONE';
    else message.timeSource = declared.zoneOffsetMs === null ? 'ASSUMED_UTC' : 'DECLARED_ZONE';
  }
  return fault ?? PASSED;
}
