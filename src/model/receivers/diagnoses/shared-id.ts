import { distanceKm } from '../../geometry.js';
import { MINUTE_MS } from '../../period.js';
import type { Stay } from '../stay.js';
import type { Evidence } from './evidence.js';
import { formatPoint } from './format-point.js';
import { busiestPlace, EARSHOT_KM, shareNear } from './share-near.js';

/** Nearer than this is one site: two decoders under one roof, or a location given with more decimals. */
const SAME_SITE_KM = 1;
/** After a move, the old sender's buffer may still drain for a moment. */
const MIN_OVERLAP_MS = MINUTE_MS;
/** More than ducting or bad decoding can put out of earshot. */
const MIN_SHARE_FAR = 0.1;

const ADVICE = 'Give each site a ClientID of its own.';

export function sharedId(evidence: Evidence): string | null {
  return declaresTwoSites(evidence) ?? hearsTwoSkies(evidence);
}

function declaresTwoSites({ stays }: Evidence): string | null {
  let longest: Stay | undefined;
  for (const stay of stays) {
    if (longest && Math.min(longest.lastMs, stay.lastMs) - stay.firstMs >= MIN_OVERLAP_MS && differ(longest, stay)) {
      const [one, other] = [longest, stay]
        .map(({ location }) => (location ? formatPoint(location) : 'no location'))
        .sort();
      return `It declares ${one} and ${other} at the same time. ${ADVICE}`;
    }
    if (!longest || stay.lastMs > longest.lastMs) longest = stay;
  }
  return null;
}

/** Finds sites that run one copied script, and so declare the same location or none. */
function hearsTwoSkies({ stays, heard }: Evidence): string | null {
  if (heard.length === 0 || stays.some((stay) => differ(stay, stays[0]))) return null;
  const busiest = busiestPlace(heard);
  const shareFar = 1 - shareNear(heard, [busiest], 2 * EARSHOT_KM);
  if (shareFar < MIN_SHARE_FAR) return null;
  return (
    `${Math.round(100 * shareFar)}% of its positions lie over ${2 * EARSHOT_KM} km from those around ` +
    `${formatPoint(busiest, 0)}, which is more than one antenna hears. ${ADVICE}`
  );
}

function differ({ location: a }: Stay, { location: b }: Stay): boolean {
  return a && b ? distanceKm(a, b) > SAME_SITE_KM : a !== b;
}
