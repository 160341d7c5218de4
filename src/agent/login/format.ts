import type { Fields } from "../../input/json.ts";
import type { Agent } from "../adapter.ts";

export type Environment = Record<string, string | undefined>;

/** The tokens of a login whose refresh token works only once. */
export interface Grant {
  refreshToken: string;
  /** When the access token expires, in milliseconds since 1970. */
  expiresAt: number;
}

/** The answer of an OAuth token endpoint. */
export interface Tokens {
  access_token: string;
  refresh_token?: string;
  id_token?: string;
  expires_in?: number;
  refresh_token_expires_in?: number;
  scope?: string;
}

/** How one CLI saves and refreshes its login. */
export interface LoginFormat {
  matches(login: Fields): boolean;
  /** Undefined if there is nothing to refresh, as with an API key. */
  readGrant(login: Fields): Grant | undefined;
  /** Whether the agent is known to sign in some other way. */
  isUnused(agent: Agent): boolean;
  /** The login with no refresh token that could be spent, in a shape that the CLI accepts. */
  withhold(login: Fields): Fields;
  /** The request that the CLI itself would send, less the grant type and the refresh token. */
  buildRequest(login: Fields, env: Environment): { url: string; fields: Record<string, string>; asForm?: boolean };
  applyTokens(login: Fields, tokens: Tokens): Fields;
  /** The folders that the CLI makes as locks while it refreshes, and while it writes the file. */
  listLocks?(file: string): { refresh: string[]; write: string[] };
  /** A command that makes the CLI refresh its login. */
  program: string;
  loginCommand: string;
}

/** An endpoint need not say how long a token lasts. An hour is the usual least. */
export function computeExpiry({ expires_in = 3600 }: Tokens): number {
  return Date.now() + expires_in * 1000;
}
