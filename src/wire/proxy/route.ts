import { timingSafeEqual } from "node:crypto";

/** Joins the proxy's addresses to the upstream's: `/TOKEN/v1/x` here is `/v1/x` there. */
export interface Route {
  upstream: URL;
  token: string;
}

/** Undefined for text that is not an http or https URL. */
export function parseUpstream(text: string): URL | undefined {
  return /^https?:\/\//i.test(text) && URL.canParse(text) ? new URL(text) : undefined;
}

/** Where a request for `requested` goes. Undefined without the token, or for a path outside the upstream's base URL. */
export function findTarget({ upstream, token }: Route, requested: string): URL | undefined {
  const prefix = Buffer.from(`/${token}`);
  const given = Buffer.from(requested).subarray(0, prefix.length);
  const rest = requested.slice(prefix.length);
  if (given.length < prefix.length || !timingSafeEqual(given, prefix) || !/^(?:[/?]|$)/.test(rest)) return undefined;
  const target = new URL(upstream.origin + rest);
  if (!isUnder(upstream, target)) return undefined;
  const missing = [...upstream.searchParams].filter(([name]) => !target.searchParams.has(name));
  target.search = [target.search.slice(1), String(new URLSearchParams(missing))].filter(Boolean).join("&");
  return target;
}

/** The proxy's own path for a redirect's `location`. Undefined if that lies outside the upstream's base URL. */
export function findLocalPath({ upstream, token }: Route, location: string, from: URL): string | undefined {
  const next = URL.canParse(location, from.href) ? new URL(location, from) : undefined;
  return next && isUnder(upstream, next) ? `/${token}${next.pathname}${next.search}` : undefined;
}

function isUnder(base: URL, url: URL): boolean {
  // Some servers decode a path before they resolve its dots.
  const decoded = url.pathname.replace(/%2e/gi, ".").replace(/%2f|%5c/gi, "/");
  const folder = base.pathname.replace(/\/?$/, "/");
  return url.origin === base.origin && `${url.pathname}/`.startsWith(folder) && !/\/\.\.(?:[/;]|$)/.test(decoded);
}
