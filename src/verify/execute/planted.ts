import { readlinkSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { isWithin } from "../../sandbox/paths.ts";
import { memberOf } from "./expand.ts";

const MAX_KEPT_BYTES = 64 * 1024;
const MAX_LINKS = 40;

/**
 * A probe's expanded files by real path; links and folders have no content. With no sandbox, `fence` is the folder
 * that none may leave, by its name or through a link, and one that would is an error.
 */
export function plantedFiles(files: Record<string, unknown>, root: string, fence?: string): Record<string, string> {
  const links = new Map<string, string>();
  const follow = (from: string, path: string, budget = { links: MAX_LINKS }): string =>
    path.split("/").reduce(
      (folder, part) => {
        const next = join(folder, part);
        const target = links.get(next) ?? (fence === undefined ? undefined : linkAt(next));
        if (target !== undefined && budget.links-- > 0) return follow(folder, target, budget);
        return next;
      },
      isAbsolute(path) ? "/" : from,
    );
  const planted = new Map<string, string>();
  for (const [name, value] of Object.entries(files)) {
    const { kind, content } = memberOf(name, value);
    const path = follow(root, name);
    if (kind === "link") links.set(path, content.toString());
    const reached = [
      path,
      follow(root, join(name)),
      kind === "link" ? follow(dirname(path), content.toString()) : path,
    ];
    if (fence !== undefined && !reached.every((place) => isWithin(place, fence)))
      throw new Error(
        `with no sandbox, it may not plant ${JSON.stringify(name)}, which leads out of its temporary folder`,
      );
    planted.set(path, kind === "file" ? content.subarray(0, MAX_KEPT_BYTES).toString() : "");
  }
  return Object.fromEntries(planted);
}

function linkAt(path: string): string | undefined {
  try {
    return readlinkSync(path);
  } catch {
    return undefined;
  }
}
