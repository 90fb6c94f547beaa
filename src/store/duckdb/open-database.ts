import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { ContrailError } from '../../model/contrail-error.js';
import { FolderHeldError } from '../folder-held-error.js';

/** It is part of the file's name, so a newer store is known without opening it, which would replay its journal. */
const STORE_FORMAT = 1;
const FILE_NAME = /^store-v(\d+)\.duckdb$/;
/**
 * A checkpoint holds up ingest, and so the live state, while it compresses the journal's rows and the newest row group.
 * The small sizes keep that to a few hundred milliseconds. The large ones take seconds, but import faster and compress better.
 */
const SHORT_CHECKPOINTS = { journalMb: 12, rowGroupSize: 16_384 };
const FEW_CHECKPOINTS = { journalMb: 64, rowGroupSize: 122_880 };

export type Database = Pick<DuckDBInstance, 'connect' | 'closeSync'>;

export interface DatabaseSettings {
  folder: string;
  /** DuckDB's cache and working memory. Larger queries spill to the folder. */
  memoryMb: number;
  servesLiveData?: boolean;
}

export async function openDatabase({ folder, memoryMb, servesLiveData }: DatabaseSettings): Promise<Database> {
  const newest = Math.max(...(await fileNames(folder)).map((name) => Number(FILE_NAME.exec(name)?.[1] ?? 0)));
  if (newest > STORE_FORMAT) {
    throw new ContrailError(
      'UNAVAILABLE',
      `The store in ${folder} has format ${newest}, and this Contrail reads format ${STORE_FORMAT}. Upgrade Contrail, or choose another folder with --data.`,
    );
  }
  const { journalMb, rowGroupSize } = servesLiveData ? SHORT_CHECKPOINTS : FEW_CHECKPOINTS;
  const path = join(folder, `store-v${STORE_FORMAT}.duckdb`);
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    memory_limit: `${memoryMb}MB`,
    temp_directory: `${path}.tmp`,
    checkpoint_threshold: `${Math.min(journalMb, memoryMb / 4)}MB`,
    // A page is then found by its times alone, which takes a third of the time of sorting its whole rows.
    late_materialization_max_rows: '2000',
    // Upgrading DuckDB must not change what is written unless our format changes too.
    storage_compatibility_version: 'v1.4.0',
  });
  try {
    // The size of row groups can be given only to ATTACH, which takes no parameters.
    using connection = await instance.connect();
    await connection.run(`ATTACH '${path.replaceAll("'", "''")}' AS store (ROW_GROUP_SIZE ${rowGroupSize})`);
    return { connect: () => connectToStore(instance), closeSync: () => instance.closeSync() };
  } catch (cause) {
    instance.closeSync();
    const { message } = cause as Error;
    if (/Could not set lock|already open in/.test(message)) throw new FolderHeldError(folder, { cause });
    throw unusable(folder, cause);
  }
}

async function connectToStore(instance: DuckDBInstance): Promise<DuckDBConnection> {
  const connection = await instance.connect();
  try {
    await connection.run('USE store');
    return connection;
  } catch (error) {
    connection.closeSync();
    throw error;
  }
}

async function fileNames(folder: string): Promise<string[]> {
  try {
    // Receivers' locations are people's homes.
    await mkdir(folder, { recursive: true, mode: 0o700 });
    return await readdir(folder);
  } catch (cause) {
    throw unusable(folder, cause);
  }
}

function unusable(folder: string, cause: unknown): ContrailError {
  return new ContrailError('UNAVAILABLE', `Cannot use --data ${folder}: ${(cause as Error).message}`, { cause });
}
