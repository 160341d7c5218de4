import { execFile } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { promisify } from "node:util";
import { CELL_HOME, type Cell, isSystem, openCell } from "../../sandbox/cell.ts";
import { removeTree } from "../../sandbox/remove.ts";
import { isWithin } from "../../sandbox/sandbox.ts";
import { OWN, OWN_PACKAGES, outermost } from "../../sandbox/tools.ts";
import { packagesAbove } from "../../task/copy.ts";

/** What every run of one language starts from. */
export interface Setting {
  /** The user's folder, and the changed copy of it. */
  root: string;
  tree: string;
  /** Ours to fill; removed when the executor closes. */
  temporary: string;
  installed: string[];
  /** The interpreter's folders. */
  tools: string[];
  stripped?: string;
  diskBytes: number;
}

/** The throw-away place of one run. Paths are as the run sees them. */
export interface Stage {
  workspace: string;
  home: string;
  tmp: string;
  /** This package. */
  own: string;
  stripped?: string;
  wrapper?: string[];
  heldBytes?: number;
  /** With no sandbox, the folder that planted files must stay in. */
  fence?: string;
  clear(): Promise<void>;
}

/** Deep enough for a probe to plant files several folders above it. */
const WORKSPACE = "/sandbox/srv/projects/team/app";

export async function confinedStages(setting: Setting): Promise<() => Promise<Stage>> {
  const { root, tree, stripped, diskBytes } = setting;
  const own = "/.overclaim/package";
  const above = packagesAbove(root);
  const needed = outermost([...setting.installed, ...setting.tools, ...above]);
  const outside = needed.filter((path) => !isWithin(path, root) && !isSystem(path));
  const inside = needed.filter((path) => isWithin(path, root));
  // Editable installs and workspace links name the user's folder, which must lead to the copy.
  const covered = isSystem(root) || outside.some((path) => isWithin(root, path));
  const aliased = !covered && !["/tmp", "/var/tmp", WORKSPACE, CELL_HOME].some((path) => isWithin(path, root));
  const shown: Cell["shown"] = [
    ...outside.map((path) => ({ source: path, path })),
    ...(covered ? [{ source: tree, path: root }] : []),
    ...inside.map((path) => ({ source: path, path: join(WORKSPACE, relative(root, path)) })),
    ...["dist", "package.json"].map((name) => ({ source: join(OWN, name), path: join(own, name) })),
    ...(stripped ? [{ source: OWN_PACKAGES, path: "/.overclaim/node_modules" }] : []),
    ...(stripped ? [{ source: stripped, path: "/.overclaim/stripped" }] : []),
  ];
  const cell = await openCell({
    tree,
    workspace: WORKSPACE,
    shown: shown
      .filter(({ source }) => existsSync(source))
      .map(({ source, path }) => ({ source: realpathSync(source), path })),
    links: [...(aliased ? [{ target: WORKSPACE, path: root }] : []), ...linksAbove(above, WORKSPACE)],
    diskBytes,
  });
  const paths = {
    workspace: WORKSPACE,
    home: CELL_HOME,
    tmp: "/tmp",
    own,
    stripped: stripped && "/.overclaim/stripped",
  };
  return async () => ({ ...paths, wrapper: cell.wrapper(), heldBytes: cell.heldBytes, clear: async () => {} });
}

export async function unconfinedStages(setting: Setting): Promise<() => Promise<Stage>> {
  const { root, tree, stripped } = setting;
  const mirrored = new Map<string, Package[]>();
  return async () => {
    const fence = mkdtempSync(join(setting.temporary, "run-"));
    const [workspace, home, tmp] = [join(fence, WORKSPACE), join(fence, CELL_HOME), join(fence, "tmp")];
    for (const folder of [dirname(workspace), home, tmp]) mkdirSync(folder, { recursive: true });
    await promisify(execFile)("cp", ["-a", tree, workspace]);
    const moved = (path: string): string => join(workspace, relative(root, path));
    const installed = setting.installed.map((target) => ({ target, path: moved(target) }));
    for (const { target, path } of [...installed, ...linksAbove(packagesAbove(root), workspace)]) {
      if (!existsSync(dirname(path)) || existsSync(path)) continue;
      const packages = mirrored.get(target) ?? packagesIn(target, root);
      mirrored.set(target, packages);
      if (!packages.some(({ own }) => own)) symlinkSync(target, path);
      else
        for (const { name, own } of packages) {
          mkdirSync(dirname(join(path, name)), { recursive: true });
          symlinkSync(own ? moved(own) : join(target, name), join(path, name));
        }
    }
    return { workspace, home, tmp, own: OWN, stripped, fence, clear: () => removeTree(fence) };
  };
}

/** Puts the packages above the user's folder above the workspace, in the same order. */
function linksAbove(above: string[], workspace: string): Cell["links"] {
  return above
    .slice(0, 4)
    .map((target, index) => ({ target, path: join(workspace, "../".repeat(index + 1), "node_modules") }));
}

/** `own` is the project's folder that a workspace link leads to. With no mounts, such a link must be made anew. */
type Package = { name: string; own?: string };

function packagesIn(folder: string, root: string): Package[] {
  if (basename(folder) !== "node_modules") return [];
  const scoped = (scope: string): string[] => readdirSync(join(folder, scope)).map((name) => join(scope, name));
  const present = (name: string): boolean => existsSync(join(folder, name));
  const names = readdirSync(folder)
    .filter(present)
    .flatMap((name) => (name.startsWith("@") ? scoped(name) : name));
  return names.filter(present).map((name) => {
    const real = realpathSync(join(folder, name));
    return { name, own: isWithin(real, root) && !relative(root, real).includes("node_modules") ? real : undefined };
  });
}
