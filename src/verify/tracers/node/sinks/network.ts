import dns from "node:dns";
import net from "node:net";
import { emit, type Happening, type Where } from "../events.ts";
import { field, hook, record, type Use } from "../hook.ts";
import { isObject, own, responseBodies, textOf } from "../value.ts";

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
  hookResponses();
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

/** Reading the global loads all of fetch, so the hook waits for the first reader. */
function hookResponses(): void {
  const original = Object.getOwnPropertyDescriptor(globalThis, "Response");
  if (!original) return;
  const lazy = original.get ?? (() => original.value);
  const holder: { Response?: unknown } = Object.create(null);
  const become = (value: unknown) =>
    Object.defineProperty(globalThis, "Response", described({ value, writable: true }));
  const get = (): unknown => {
    holder.Response = lazy.call(globalThis);
    const made = ({ args, where, proceed }: Use): unknown => {
      const response = proceed() as Response;
      if (typeof args[0] === "string" && response.body) responseBodies.set(response, args[0]);
      for (const [name, value] of response.headers) sendHeader(name, value, where);
      return response;
    };
    hook(holder.Response, "redirect", "header", made);
    hook(holder, "Response", "header", made);
    become(holder.Response);
    return holder.Response;
  };
  Object.defineProperty(globalThis, "Response", { get, set: become });
}

/** A descriptor that inherits nothing from a polluted `Object.prototype`. */
function described(descriptor: PropertyDescriptor): PropertyDescriptor {
  return Object.setPrototypeOf(descriptor, null);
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
