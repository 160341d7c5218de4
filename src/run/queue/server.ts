import { setTimeout as sleep } from "node:timers/promises";
import { Redis, type RedisOptions } from "ioredis";
import { InputError, messageOf } from "../../input/error.ts";

/** After the server comes back, workers get this long to say again what they are running. */
const SETTLE_MS = 4000;
const CONNECT_MS = 10_000;
const CLEAN_UP_MS = 5000;

export const PASSWORD_VARIABLE = "OVERCLAIM_QUEUE_PASSWORD";

export interface Server {
  /** Its commands wait while the server is away. */
  redis: Redis;
  /** The URL with no user or password. */
  shown: string;
  /** The password, if it is long enough to mask in output without hiding ordinary text. */
  secrets: string[];
  /** False while the server is away or has only just come back, when a missing key may still be restored. */
  isSettled(): boolean;
  close(): void;
}

/** Fails if the server cannot be used now. From then on it reconnects for as long as it takes. */
export async function connect(url: string, warn: (message: string) => void): Promise<Server> {
  const { options, shown } = parseAddress(url);
  let state: "new" | "up" | "down" | "closed" = "new";
  let [backAt, cause] = [0, ""];
  const redis = new Redis({
    ...options,
    lazyConnect: true,
    maxRetriesPerRequest: null,
    keepAlive: 10_000,
    disconnectTimeout: 100,
    retryStrategy: () => (state === "new" || state === "closed" ? null : 500),
  });
  // BullMQ adds listeners for each queue, and adds to this number, so 0 would not mean "no limit" for long.
  redis.setMaxListeners(10_000);
  redis.on("error", (error) => {
    cause ||= error.message || String((error as NodeJS.ErrnoException).code);
  });
  try {
    const silence = sleep(CONNECT_MS, undefined, { ref: false }).then(() => Promise.reject(new Error("no answer")));
    await Promise.race([redis.connect().then(() => redis.ping()), silence]);
    // ioredis reports a missing database only as an event, and then sends commands to database 0.
    if (cause) throw new Error(cause);
  } catch (error) {
    redis.disconnect();
    const said = cause || messageOf(error);
    const reason = options.password ? said.replaceAll(options.password, "***") : said;
    const remedy = /NOAUTH|WRONGPASS/.test(said)
      ? `Give its password in ${PASSWORD_VARIABLE}, or as in redis://:PASSWORD@host:6379.`
      : "Start Valkey or Redis there, or correct --queue.";
    throw new InputError(`the queue at ${shown} cannot be reached (${reason}). ${remedy}`);
  }
  state = "up";
  redis.on("close", () => {
    if (state !== "up") return;
    state = "down";
    warn(`the queue at ${shown} has gone away. Waiting for it to come back.`);
  });
  redis.on("ready", () => {
    if (state !== "down") return;
    [state, backAt] = ["up", Date.now()];
    warn(`the queue at ${shown} is back.`);
  });
  return {
    redis,
    shown,
    secrets: options.password && options.password.length >= 12 ? [options.password] : [],
    isSettled: () => state === "up" && Date.now() - backAt > SETTLE_MS,
    close() {
      state = "closed";
      redis.disconnect();
    },
  };
}

/** Stops waiting for `work` when `signal` aborts, since a command to an absent server never ends. */
export function untilAborted<T>(signal: AbortSignal, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal.reason);
    if (signal.aborted) stop();
    signal.addEventListener("abort", stop);
    work.then(resolve, reject).finally(() => signal.removeEventListener("abort", stop));
  });
}

/** Waits a short while for clean-up, and ignores its failure, so that an absent server cannot block an exit. */
export async function tryBriefly(work: Promise<unknown>, ms = CLEAN_UP_MS): Promise<void> {
  await untilAborted(AbortSignal.timeout(ms), work).catch(() => undefined);
}

/** A URL that is refused is not repeated, since any part of it may be the password. */
function parseAddress(text: string): { options: Omit<RedisOptions, "replyMapping">; shown: string } {
  try {
    const url = new URL(text.trim());
    const [, secure] = /^(?:redis|valkey)(s?):$/.exec(url.protocol) ?? [];
    if (secure === undefined || !url.hostname || !/^\/?\d*$/.test(url.pathname) || url.search || url.hash)
      throw new Error("not a server's URL");
    const host = url.hostname.replace(/^\[|\]$/g, "");
    const options = {
      host,
      port: Number(url.port || 6379),
      db: Number(url.pathname.slice(1)),
      username: decodeURIComponent(url.username) || undefined,
      password: decodeURIComponent(url.password) || process.env[PASSWORD_VARIABLE] || undefined,
      ...(secure && { tls: /^[\d.]+$|:/.test(host) ? {} : { servername: host } }),
    };
    return { options, shown: `${url.protocol}//${url.host}${url.pathname}` };
  } catch {
    const form = "redis://[[user]:password@]host[:port][/database], or rediss:// for TLS";
    throw new InputError(`--queue takes a URL of the form ${form}. Percent-encode any / ? # or % in the password.`);
  }
}
