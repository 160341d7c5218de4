import dns from "node:dns";
import net from "node:net";
import { type Attribution, type EventBody, emit } from "../events.ts";
import { field, type HookedCall, hook, record } from "../hook.ts";
import { isObject, ownValue, responseBodies, toText } from "../value.ts";

// Importing these would run their lazy getters, which load all of fetch.
const http = process.getBuiltinModule("node:http");
const https = process.getBuiltinModule("node:https");

export function hookNetwork(): void {
  record(http, ["request", "get"], "connect", ({ args }) => describeRequest("http:", args));
  record(https, ["request", "get"], "connect", ({ args }) => describeRequest("https:", args));
  record(globalThis, ["fetch"], "connect", ({ args: [input] }) =>
    describeUrl(new URL(toText(field(input, "url") ?? input))),
  );
  record(net.Socket.prototype, ["connect"], "connect", describeConnection);
  for (const { Agent } of [http, https]) record(Agent.prototype, ["createConnection"], "connect", describeConnection);
  for (const owner of [dns, dns.promises, dns.Resolver.prototype, dns.promises.Resolver.prototype]) {
    const lookups = Object.getOwnPropertyNames(owner).filter((name) => /^(?:lookup$|resolve)/.test(name));
    record(owner, lookups, "connect", ({ args, caller }) =>
      caller === "node:net" ? undefined : { type: "connect", host: toText(args[0]) },
    );
  }
  hookHeaders();
  hookResponses();
}

/** A header is recorded only if the library accepts it. */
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
    const listed: unknown[][] = Array.isArray(given)
      ? given
      : Object.keys(given).map((key) => [key, ownValue(given, key)]);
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
  const defineResponse = (value: unknown) =>
    Object.defineProperty(globalThis, "Response", withoutPrototype({ value, writable: true }));
  const get = (): unknown => {
    holder.Response = lazy.call(globalThis);
    const recordResponse = ({ args, where, proceed }: HookedCall): unknown => {
      const response = proceed() as Response;
      if (typeof args[0] === "string" && response.body) responseBodies.set(response, args[0]);
      for (const [name, value] of response.headers) sendHeader(name, value, where);
      return response;
    };
    hook(holder.Response, "redirect", "header", recordResponse);
    hook(holder, "Response", "header", recordResponse);
    defineResponse(holder.Response);
    return holder.Response;
  };
  Object.defineProperty(globalThis, "Response", { get, set: defineResponse });
}

/** A descriptor that inherits nothing from a polluted `Object.prototype`. */
function withoutPrototype(descriptor: PropertyDescriptor): PropertyDescriptor {
  return Object.setPrototypeOf(descriptor, null);
}

function sendHeader(name: unknown, value: unknown, where: Attribution): void {
  for (const each of [value].flat()) emit({ type: "header", name: toText(name), value: toText(each) }, where);
}

function describeConnection({ args }: HookedCall): EventBody | undefined {
  const [first, second] = Array.isArray(args[0]) ? args[0] : args;
  const port = Number(isObject(first) ? field(first, "port") : first);
  const host = isObject(first) ? field(first, "host") : second;
  return port ? { type: "connect", host: typeof host === "string" ? host : "localhost", port } : undefined;
}

function describeRequest(protocol: string, [first, second]: unknown[]): EventBody {
  const url = typeof first === "string" || first instanceof URL ? new URL(first) : undefined;
  const options = url ? second : first;
  const named = field(options, "hostname") ?? (url ? undefined : field(options, "host"));
  if (url && !named) return describeUrl(url);
  const host = toText(named ?? "localhost");
  const port = Number(field(options, "port")) || undefined;
  const path = toText(field(options, "path") ?? "/");
  return { type: "connect", host, port, url: `${protocol}//${host}${port ? `:${port}` : ""}${path}` };
}

function describeUrl(url: URL): EventBody {
  const port = Number(url.port) || (url.protocol === "https:" ? 443 : 80);
  return { type: "connect", host: url.hostname.replace(/^\[|\]$/g, ""), port, url: url.href };
}
