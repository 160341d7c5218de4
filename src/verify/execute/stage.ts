import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { Backend, IsolatedRun } from "../../sandbox/backend.ts";
import { isWithin, outermost } from "../../sandbox/paths.ts";
import { ISOLATED_HOME, type IsolatedPolicy, isSystemPath, type Link, type Mount } from "../../sandbox/policy.ts";
import { removeTree } from "../../sandbox/remove.ts";
import { DEPENDENCIES_FOLDER, PACKAGE_FOLDER } from "../../sandbox/tools.ts";
import { copyTree, packagesAbove } from "../../task/copy.ts";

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
  launch: IsolatedRun["launch"];
  /** With no sandbox, the folder that planted files must stay in. */
  fence?: string;
  clear(): Promise<void>;
}

/** Deep enough for a probe to plant files several folders above it. */
const WORKSPACE = "/sandbox/srv/projects/team/app";
const PACKAGE = "/.overclaim/package";
const STRIPPED = "/.overclaim/stripped";

export async function confinedStages(setting: Setting, backend: Backend): Promise<() => Promise<Stage>> {
  const sandbox = await backend.isolate(probePolicy(setting));
  return async () => {
    const run = await sandbox.openRun();
    return {
      workspace: join(run.root, WORKSPACE),
      home: join(run.root, ISOLATED_HOME),
      tmp: join(run.root, "tmp"),
      own: join(run.root, PACKAGE),
      stripped: setting.stripped && join(run.root, STRIPPED),
      launch: run.launch,
      clear: () => run.close(),
    };
  };
}

/** A probe sees the changed copy, its installed packages, the interpreter and the tracer. */
function probePolicy({ root, tree, installed, tools, stripped, diskBytes }: Setting): IsolatedPolicy {
  const above = packagesAbove(root);
  const needed = outermost([...installed, ...tools, ...above]);
  const outside = needed.filter((path) => !isWithin(path, root) && !isSystemPath(path));
  const inside = needed.filter((path) => isWithin(path, root));
  // Editable installs and workspace links name the user's folder, so that path must lead to the copy. It takes a mount
  // where the real folder would be visible, and otherwise a link, unless the link would replace a folder that runs need.
  const needsMount = isSystemPath(root) || outside.some((path) => isWithin(root, path));
  const needsLink = !needsMount && !["/tmp", "/var/tmp", WORKSPACE, ISOLATED_HOME].some((path) => isWithin(path, root));
  const visible: Mount[] = [
    ...outside.map((path) => ({ source: path, path })),
    ...(needsMount ? [{ source: tree, path: root }] : []),
    ...inside.map((path) => ({ source: path, path: join(WORKSPACE, relative(root, path)) })),
    ...["dist", "package.json"].map((name) => ({ source: join(PACKAGE_FOLDER, name), path: join(PACKAGE, name) })),
    ...(stripped ? [{ source: DEPENDENCIES_FOLDER, path: "/.overclaim/node_modules" }] : []),
    ...(stripped ? [{ source: stripped, path: STRIPPED }] : []),
  ];
  return {
    workspace: { source: tree, path: WORKSPACE },
    visible: visible
      .filter(({ source }) => existsSync(source))
      .map(({ source, path }) => ({ source: realpathSync(source), path })),
    hidden: [],
    links: [...(needsLink ? [{ target: WORKSPACE, path: root }] : []), ...linksAbove(above, WORKSPACE)],
    diskBytes,
  };
}

/** With no sandbox, each run gets a temporary folder with the same layout, and links take the place of mounts. */
export function unconfinedStages(setting: Setting): () => Promise<Stage> {
  const { root, tree, stripped } = setting;
  const mirrored = new Map<string, Package[]>();
  return async () => {
    const fence = mkdtempSync(join(setting.temporary, "run-"));
    const [workspace, home, tmp] = [join(fence, WORKSPACE), join(fence, ISOLATED_HOME), join(fence, "tmp")];
    for (const folder of [dirname(workspace), home, tmp]) mkdirSync(folder, { recursive: true });
    await copyTree(tree, workspace);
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
    return {
      workspace,
      home,
      tmp,
      own: PACKAGE_FOLDER,
      stripped,
      launch: { cwd: workspace },
      fence,
      clear: () => removeTree(fence),
    };
  };
}

/** Puts the packages above the user's folder above the workspace, in the same order. */
function linksAbove(above: string[], workspace: string): Link[] {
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
