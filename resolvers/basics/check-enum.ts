import type { Check } from '../../src/model/check.js';
import { defineEnum } from './define-enum.js';

export const CheckEnum = defineEnum<Check>('Check', 'A quality check that the transform runs on each raw record.', {
  SHAPE: 'The record is one whole SBS line.',
  TIME: 'Its date and time exist and are plausible.',
  ADDRESS: 'Its address is hexadecimal and of 24 bits.',
  CALLSIGN: 'Its callsign holds only characters that a transponder can send.',
  SQUAWK: 'Its squawk is up to four octal digits.',
  ALTITUDE: 'Its altitude is one that the aircraft can have.',
  VELOCITY: 'Its speed, track and vertical rate are in range.',
  COORDINATES: 'Its latitude and longitude are in range, and not 0,0.',
  CONTINUITY: 'Its position fits the last few that this receiver heard from this aircraft.',
});
