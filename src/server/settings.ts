import type { Role } from '../model/role.js';

export interface ServerSettings {
  host: string;
  port: number;
  /** Where commands on this machine find the server and its operator token. Without it, nothing is written. */
  data?: string;
  demo?: boolean;
  anonymous?: Role | 'none';
  operatorToken?: string;
  allowedOrigins?: string[];
  allowedHosts?: string[];
  /** How many proxies in front of the server append to X-Forwarded-For. */
  trustedProxies?: number;
  requestsPerSecond?: number;
  /** In seconds, for a whole operation. */
  queryTimeout?: number;
  queryWorkers?: number;
  /** In megabytes, for one operation. */
  queryMemory?: number;
  jwksUrl?: string;
  jwtIssuer?: string;
  jwtAudience?: string;
  jwtRoleClaim?: string;
  /** A MapLibre style for the map. The map's pages may load from its origin. */
  mapStyle?: string;
}
