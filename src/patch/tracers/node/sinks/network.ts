import dns from "node:dns";
import net from "node:net";
import { emit, type Happening, type Where } from "../events.ts";
import { field, hook, record } from "../hook.ts";
import { isObject, own, textOf } from "../value.ts";

// Importing these would run their lazy getters, which load all of fetch.
const http = process.getBuiltinModule("node:http");
const https = process.getBuiltinModule("node:https");

export function hookNetwork(): void {
  record(http, ["request", "get"], "connect", ({ args }) => requested("http:", args));
  record(https, ["request", "get"], "connect", ({ args }) => requested("https:", args));
  record(globalThis, ["fetch"], "connect", ({ args: [input] }) => toUrl(new URL(textOf(field(input, "url") ?? input))));
  record(net.Socket.prototype, ["connect"], "connect", ({ args }) => {
    const [first, second] = Array.isArray(args[0]) ? args[0] : args;
    const port = Number(isObject(first) ? field(first, "port") : first);
    const host = isObject(first) ? field(first, "host") : second;
    return port ? { type: "connect", host: typeof host === "string" ? host : "localhost", port } : undefined;
  });
  for (const owner of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]) {
    const lookups = Object.getOwnPropertyNames(owner).filter((name) => /^(?:lookup$|resolve)/.test(name));
    record(owner, lookups, "connect", ({ args, caller }) =>
      caller === "node:net" ? undefined : { type: "connect", host: textOf(args[0]) },
    );
  }
  hookHeaders();
}

/** A header is recorded only once the library has taken it. */
function hookHeaders(): void {
  for (const name of ["setHeader", "appendHeader"]) {
    hook(http.OutgoingMessage.prototype, name, "header", ({ args, where, proceed }) => {
      const result = proceed();
      sendHeader(args[0], args[1], where);
      return result;
    });
  }
  hook(http.ServerResponse.prototype, "writeHead", "header", ({ args, where, proceed }) => {
    const result = proceed();
    const given = args.find(isObject) ?? {};
    const flat = Array.isArray(given) && !Array.isArray(given[0]) ? given : undefined;
    const listed: unknown[][] = Array.isArray(given) ? given : Object.keys(given).map((key) => [key, own(given, key)]);
    const pairs = flat ? flat.flatMap((key, n) => (n % 2 ? [] : [[key, flat[n + 1]]])) : listed;
    for (const [key, value] of pairs) sendHeader(key, value, where);
    return result;
  });
}

function sendHeader(name: unknown, value: unknown, where: Where): void {
  for (const each of [value].flat()) emit({ type: "header", name: textOf(name), value: textOf(each) }, where);
}

function requested(protocol: string, [first, second]: unknown[]): Happening {
  const url = typeof first === "string" || first instanceof URL ? new URL(first) : undefined;
  const options = url ? second : first;
  const named = field(options, "hostname") ?? (url ? undefined : field(options, "host"));
  if (url && !named) return toUrl(url);
  const host = textOf(named ?? "localhost");
  const port = Number(field(options, "port")) || undefined;
  const path = textOf(field(options, "path") ?? "/");
  return { type: "connect", host, port, url: `${protocol}//${host}${port ? `:${port}` : ""}${path}` };
}

function toUrl(url: URL): Happening {
  const port = Number(url.port) || (url.protocol === "https:" ? 443 : 80);
  return { type: "connect", host: url.hostname.replace(/^\[|\]$/g, ""), port, url: url.href };
}
