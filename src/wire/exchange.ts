/** One request to a model's server and its reply, as they passed through the proxy. It holds no header and no query. */
export interface Exchange {
  method: string;
  /** The upstream's path, such as "/v1/chat/completions". */
  path: string;
  /** When the request arrived, in ISO 8601. */
  time: string;
  /** The body, decompressed. Missing if it could not be read, and `problem` then says why. */
  request?: string;
  /** Missing if the server never answered. */
  status?: number;
  /** The body, decompressed, as far as it came. For a stream, this is the text of all its events. */
  reply?: string;
  /** The reply ended early, because the server or the agent hung up. */
  isCut?: boolean;
  /** Why a body is missing, or why the server did not answer. */
  problem?: string;
}
