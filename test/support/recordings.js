import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** Real recordings are other people's data, so they lie outside the repository. */
const FOLDER = resolve(process.env.TEST_RECORDINGS ?? '../shared/recordings');

export const recordingPath = (name) => resolve(FOLDER, name);

export const describeWithRecordings = (...suite) => (existsSync(FOLDER) ? describe : describe.skip)(...suite);

export const BANGLADESH = {
  during: { from: '2021-10-17T06:00:00Z', to: '2021-10-17T12:00:00Z' },
  /** For `api.load`. Importing them again adds nothing, so every file that needs them can ask. */
  recordings: [
    { receiver: 'dhaka', location: '23.83614,90.41637' },
    { receiver: 'chittagong', location: '22.35443,91.83391' },
    { receiver: 'khulna', location: '22.82405,89.55238' },
  ].map((site) => ({ ...site, file: recordingPath(`bangladesh-${site.receiver}.sbs.gz`) })),
};
