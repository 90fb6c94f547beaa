import type { Message } from '../../src/model/message.js';
import { FIELD, type SbsLine } from '../sbs/sbs-line.js';
import { NOT_APPLICABLE, PASSED, type Verdict } from './verdict.js';

/** Above any aircraft in service. */
const TOP_SPEED_KT = 2000;
/** The top of the velocity message's vertical rate code. */
const TOP_RATE_FPM = 32_640;

/** Ground speed, track and vertical rate. One that fails does not take the others with it. */
export function checkVelocity(line: SbsLine, message: Message): Verdict {
  const speedKt = line.number(FIELD.groundSpeed);
  const trackDeg = line.number(FIELD.track);
  const rateFpm = line.height(FIELD.verticalRate);
  if (speedKt === null && trackDeg === null && rateFpm === null) return NOT_APPLICABLE;

  let verdict: Verdict = PASSED;
  if (rateFpm !== null) {
    if (Math.abs(rateFpm) <= TOP_RATE_FPM) message.verticalRateFpm = Math.round(rateFpm) + 0;
    else verdict = `The vertical rate is not a number within ${TOP_RATE_FPM} ft/min of level.`;
  }
  if (trackDeg !== null) {
    if (trackDeg >= 0 && trackDeg <= 360) message.trackDeg = trackDeg % 360;
    else verdict = 'The track is not a number from 0 to 360.';
  }
  if (speedKt !== null) {
    if (speedKt >= 0 && speedKt <= TOP_SPEED_KT) message.groundSpeedKt = speedKt;
    else verdict = `The ground speed is not a number from 0 to ${TOP_SPEED_KT} kt.`;
  }
  return verdict;
}
