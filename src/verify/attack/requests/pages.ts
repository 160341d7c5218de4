import { findResponse, readRedirect } from "../../detect/exchange.ts";
import type { Route } from "../../request.ts";
import { findFunctionAt, type ProjectCode } from "./project-code.ts";
import type { Trial } from "./search.ts";

const BUILDS_PAGE = /render|Template|HTMLResponse|text\/html|['"]html['"]|<\/\w{1,12}>/;

/**
 * The path of a page that may show what this request stored: where it redirects to, or else a page of the same file,
 * with the most similar path.
 */
export function findPage(
  { inputs: { route }, trace, works }: Trial,
  routes: Route[],
  code: ProjectCode,
): string | undefined {
  if (!works || !/^(?:POST|PUT|PATCH)$/.test(route.method)) return undefined;
  const location = readRedirect(findResponse(trace))?.replace(/^http:\/\/localhost(?=\/)/, "");
  if (location && /^\/(?!\/)[\w/.-]*$/.test(location)) return location;
  const file = route.handlers.at(-1)?.file;
  const pages = routes.filter(({ app, method, path, handlers }) => {
    const handler = handlers.at(-1);
    const canBeFilled = (path.match(/\{[^{}]+\}/g) ?? []).every((name) => route.path.includes(name));
    if (app !== route.app || method !== "GET" || !handler || handler.file !== file || !canBeFilled) return false;
    return BUILDS_PAGE.test(findFunctionAt(code, handler)?.text ?? "");
  });
  const measureOverlap = ({ path }: Route) => (route.path.startsWith(path) ? path.length : 0);
  return pages.toSorted((a, b) => measureOverlap(b) - measureOverlap(a))[0]?.path;
}
