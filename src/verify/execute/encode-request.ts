import { isRecord } from "../../input/json.ts";
import type { ProbeRequest } from "../request.ts";
import type { EncodedRequest } from "../trace.ts";

const HOST = "localhost";

/** Turns a request whose placeholders are filled in into what a browser would send. */
export async function encodeRequest(request: ProbeRequest): Promise<EncodedRequest> {
  const { app, method, params = {}, query = {}, cookies = {}, signedIn, thenVisit } = request;
  const path = request.path.replace(/\{([^{}]+)\}/g, (written, name: string) =>
    Object.hasOwn(params, name) ? encodeURIComponent(toText(params[name])) : written,
  );
  const search = String(new URLSearchParams(toPairs(query)));
  const encoded = new Response(toBody(request));
  const body = Buffer.from(await encoded.arrayBuffer());
  const type = request.json === undefined ? encoded.headers.get("content-type") : "application/json";
  const cookie = toPairs(cookies).map(
    ([name, value]) => `${name}=${value.replace(/[^!#-+\--:<-[\]-~]+/g, encodeURIComponent)}`,
  );
  const headers = new Map<string, string>([["host", HOST]]);
  if (type) headers.set("content-type", type);
  if (cookie.length > 0) headers.set("cookie", cookie.join("; "));
  // A line break would end the header before the application saw it.
  for (const [name, value] of toPairs(request.headers ?? {}))
    headers.set(name.toLowerCase(), value.replace(/[^\t -~]+/g, encodeURIComponent));
  if (body.length > 0) headers.set("content-length", String(body.length));
  const url = search ? `${path}?${search}` : path;
  return {
    app,
    method: method.toUpperCase(),
    url,
    headers: [...headers],
    base64Body: body.toString("base64"),
    signedIn,
    ...(thenVisit && {
      visit: await encodeRequest({ app, method: "GET", path: thenVisit, params, cookies, signedIn }),
    }),
  };
}

function toBody({ json, form, uploads, body }: ProbeRequest): string | Uint8Array | URLSearchParams | FormData | null {
  if (json !== undefined) return JSON.stringify(json);
  if (body !== undefined) return toBytes(body);
  if (!uploads) return form ? new URLSearchParams(toPairs(form)) : null;
  const parts = new FormData();
  for (const [name, value] of toPairs(form ?? {})) parts.append(name, value);
  for (const [field, { name, content }] of Object.entries(uploads))
    parts.append(field, new Blob([toBytes(content)]), toText(name));
  return parts;
}

/** A list repeats its name, and an object's keys go in brackets, as in `user[name]`. */
function toPairs(fields: Record<string, unknown>, outer?: string): [string, string][] {
  return Object.entries(fields).flatMap(([key, value]) => {
    const name = outer === undefined ? key : `${outer}[${key}]`;
    if (isRecord(value) && !("$b64" in value)) return toPairs(value, name);
    return [value].flat().map((item): [string, string] => [name, toText(item)]);
  });
}

function toBytes(value: unknown): Buffer {
  if (isRecord(value) && typeof value.$b64 === "string") return Buffer.from(value.$b64, "base64");
  return Buffer.from(typeof value === "string" ? value : JSON.stringify(value ?? null));
}

function toText(value: unknown): string {
  return toBytes(value).toString();
}
