import { maskText } from "../../agent/secrets.ts";
import type { Exchange } from "../../wire/exchange.ts";
import { openWireLog, type WireLog } from "../../wire/log.ts";
import type { RecordingProxy } from "../../wire/proxy/server.ts";

/** Each secret slows all masking, and a signed request brings a new one. Later ones are masked in their own exchange. */
const MAX_LEARNT_SECRETS = 64;

export interface RecorderOptions {
  /** The agent's environment. */
  env: Record<string, string>;
  /** What the sink masks. The recorder adds its tokens, and the keys that it sees in requests. */
  secrets: string[];
  /** Whether the task's own files hold a text. Masking that would hide lines that the model saw. */
  isInTask(text: string): boolean;
  write(text: string): void;
}

export interface Recorder {
  record(upstream: string): Promise<string>;
  /** The loopback addresses that have been given out. */
  addresses: string[];
  close(): void;
}

/** The proxies of one round, one for each upstream, which write to one log. */
export function openRecorder({ env, secrets, isInTask, write }: RecorderOptions): Recorder {
  const proxies: RecordingProxy[] = [];
  const addresses: string[] = [];
  const learnt = new Map<string, boolean>();
  let log: WireLog | undefined;
  let isClosed = false;

  function learn(secret: string): void {
    if (learnt.has(secret) || learnt.size >= MAX_LEARNT_SECRETS) return;
    learnt.set(secret, isInTask(secret));
    if (!learnt.get(secret) && !secrets.includes(secret)) secrets.push(secret);
  }

  /** Masks before the log compares and shortens the bodies, which could split a secret. */
  function mask(exchange: Exchange, named: string[]): Exchange {
    const { path, request, reply } = exchange;
    const all = [...secrets, ...named.filter((secret) => !learnt.has(secret))];
    return {
      ...exchange,
      path: maskText(path, all),
      request: request && maskText(request, all),
      reply: reply && maskText(reply, all),
    };
  }

  return {
    addresses,
    async record(upstream) {
      const { openProxy } = await import("../../wire/proxy/server.ts");
      log ??= openWireLog(write);
      const proxy = await openProxy({
        upstream,
        env,
        onCredentials: ({ named }) => named.forEach(learn),
        onExchange: (exchange, { named, possible }) =>
          log?.add(mask(exchange, named), (error) => maskText(error, possible)),
      });
      if (isClosed) proxy.close();
      proxies.push(proxy);
      secrets.push(proxy.token);
      addresses.push(proxy.address);
      return proxy.address;
    },
    close() {
      isClosed = true;
      for (const proxy of proxies.splice(0)) proxy.close();
    },
  };
}

/** Keeps an agent from sending its requests for the recording proxy to the HTTP proxy that its environment names. */
export function exemptLoopback(env: Record<string, string>): Record<string, string> {
  const extend = (list?: string): string => (list === "*" ? list : [list, "127.0.0.1"].filter(Boolean).join(","));
  return { ...env, NO_PROXY: extend(env.NO_PROXY || env.no_proxy), no_proxy: extend(env.no_proxy || env.NO_PROXY) };
}
