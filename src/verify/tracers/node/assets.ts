import fs from "node:fs";
import { basename } from "node:path";

const STYLE = /\.(?:css|s[ac]ss|less|styl|pcss)$/;
const MEDIA = /\.(?:svg|png|jpe?g|gif|webp|avif|ico|bmp|woff2?|ttf|otf|eot|mp[34]|webm|ogg|wav|pdf)$/;
const COMPONENT = /\.(?:vue|svelte|astro|mdx)$/;
const QUERY = /\?(?:raw|url|inline|react|worker)$/;
const { readFileSync } = fs;

/** Whether only a bundler can import it. */
export function isAsset(name: string): boolean {
  return [STYLE, MEDIA, COMPONENT, QUERY].some((pattern) => pattern.test(name));
}

/** An import's name without a bundler's suffix such as `?raw`, and the suffix. */
export function splitQuery(name: string): [string, string] {
  const query = QUERY.exec(name)?.[0] ?? "";
  return [name.slice(0, name.length - query.length), query];
}

/** The source of an expression for the asset's default export. */
export function describeAsset(name: string): string {
  const [path, query] = splitQuery(name);
  if (query === "?raw") return JSON.stringify(readFileSync(path, "utf8"));
  if (query === "?react" || query === "?worker" || COMPONENT.test(name)) {
    const message = `${basename(path)} needs the project's bundler, which verify does not run.`;
    return `function () { throw new Error(${JSON.stringify(message)}); }`;
  }
  if (STYLE.test(name)) return 'new Proxy({}, { get: (_, key) => (typeof key === "string" ? key : undefined) })';
  return JSON.stringify(`/${basename(path)}`);
}
