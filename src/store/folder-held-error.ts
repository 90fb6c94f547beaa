import { ContrailError } from '../model/contrail-error.js';

/** Only one process at a time can open an embedded store, even to read. */
export class FolderHeldError extends ContrailError {
  constructor(folder: string, options?: ErrorOptions) {
    super(
      'UNAVAILABLE',
      `Another process holds the data folder ${folder}. Reach that server with --server, stop it, or choose another folder with --data.`,
      options,
    );
  }
}
