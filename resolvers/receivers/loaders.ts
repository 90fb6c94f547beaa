import { countIntake } from '../../src/store/receivers/count-intake.js';
import { findHistories } from '../../src/store/receivers/find-histories.js';
import { findMaxRanges } from '../../src/store/receivers/find-max-ranges.js';
import { findOutages } from '../../src/store/receivers/find-outages.js';
import { findOverlaps } from '../../src/store/receivers/find-overlaps.js';
import { findReaches } from '../../src/store/receivers/find-reaches.js';
import { gatherEvidence } from '../../src/store/receivers/gather-evidence.js';
import { countTrafficOfEach } from '../../src/store/traffic/count-traffic.js';
import { defineReceiverLoader } from './define-receiver-loader.js';

export const loadEvidence = defineReceiverLoader(gatherEvidence);
export const loadHistory = defineReceiverLoader(findHistories);
export const loadIntake = defineReceiverLoader(countIntake);
export const loadMaxRange = defineReceiverLoader(findMaxRanges);
export const loadOutages = defineReceiverLoader(findOutages);
export const loadOverlaps = defineReceiverLoader(findOverlaps);
export const loadReaches = defineReceiverLoader(findReaches);
export const loadTraffic = defineReceiverLoader(countTrafficOfEach);
