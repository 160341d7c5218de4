import { readlinkSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { isWithin } from "../../sandbox/paths.ts";
import { toMember } from "./expand.ts";

const MAX_KEPT_BYTES = 64 * 1024;
const MAX_LINKS = 40;

/**
 * The content of a probe's files, by the real path that each will have. Links and folders have no content.
 * With no sandbox, a file that would land outside `boundary`, by its name or through a link, is an error.
 */
export function resolvePlantedFiles(
  files: Record<string, unknown>,
  root: string,
  boundary?: string,
): Record<string, string> {
  const links = new Map<string, string>();
  const follow = (from: string, path: string, budget = { links: MAX_LINKS }): string =>
    path.split("/").reduce(
      (folder, part) => {
        const next = join(folder, part);
        const target = links.get(next) ?? (boundary === undefined ? undefined : readLink(next));
        if (target !== undefined && budget.links-- > 0) return follow(folder, target, budget);
        return next;
      },
      isAbsolute(path) ? "/" : from,
    );
  const planted = new Map<string, string>();
  for (const [name, value] of Object.entries(files)) {
    const { kind, content } = toMember(name, value);
    const path = follow(root, name);
    if (kind === "link") links.set(path, content.toString());
    const reached = [
      path,
      follow(root, join(name)),
      kind === "link" ? follow(dirname(path), content.toString()) : path,
    ];
    if (boundary !== undefined && !reached.every((place) => isWithin(place, boundary)))
      throw new Error(
        `with no sandbox, it may not plant ${JSON.stringify(name)}, which leads out of its temporary folder`,
      );
    planted.set(path, kind === "file" ? content.subarray(0, MAX_KEPT_BYTES).toString() : "");
  }
  return Object.fromEntries(planted);
}

function readLink(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}
