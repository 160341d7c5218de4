import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import type { Backend, IsolatedRun } from "../../sandbox/backend.ts";
import { isWithin, outermost } from "../../sandbox/paths.ts";
import { ISOLATED_HOME, type IsolatedPolicy, isSystemPath, type Link, type Mount } from "../../sandbox/policy.ts";
import { removeTree } from "../../sandbox/remove.ts";
import { backendFor, type SandboxMode } from "../../sandbox/sandbox.ts";
import { DEPENDENCIES_FOLDER, PACKAGE_FOLDER } from "../../sandbox/tools.ts";
import { copyTree, findPackagesAbove } from "../../task/copy.ts";

/** What every run of one language starts from. */
export interface StageOptions {
  /** The user's folder. */
  root: string;
  /** The changed copy of it. */
  tree: string;
  /** A temporary folder, removed when the executor closes. */
  temporary: string;
  /** The folders of installed packages in `root`. */
  installed: string[];
  /** The interpreter's folders. */
  tools: string[];
  /** Node only: the folder of instrumented targets, and of TypeScript files with their types stripped. */
  stripped?: string;
  /** Python only: the folder of what was made once for the project. */
  prepared?: string;
  diskBytes: number;
}

/** The throw-away folders of one run, by the paths at which the run sees them. */
export interface RunFolders {
  workspace: string;
  home: string;
  tmp: string;
  /** This package's folder, which holds the tracers. */
  packageFolder: string;
  stripped?: string;
  prepared?: string;
  launch: IsolatedRun["launch"];
  /** With no sandbox, the folder that planted files must stay in. */
  boundary?: string;
  close(): Promise<void>;
}

/** Deep enough for a probe to plant files several folders above it. */
const WORKSPACE = "/sandbox/srv/projects/team/app";
const PACKAGE = "/.overclaim/package";
const STRIPPED = "/.overclaim/stripped";
const PREPARED = "/.overclaim/prepared";

/** Gives the function that makes each run's folders. */
export async function openStages(options: StageOptions, sandbox: SandboxMode): Promise<() => Promise<RunFolders>> {
  const backend = backendFor(sandbox);
  return backend ? sandboxedStages(options, backend) : unsandboxedStages(options);
}

export async function withStage<Result>(
  nextStage: () => Promise<RunFolders>,
  run: (stage: RunFolders) => Promise<Result>,
): Promise<Result> {
  const stage = await nextStage();
  try {
    return await run(stage);
  } finally {
    await stage.close();
  }
}

async function sandboxedStages(options: StageOptions, backend: Backend): Promise<() => Promise<RunFolders>> {
  const sandbox = await backend.isolate(probePolicy(options));
  return async () => {
    const run = await sandbox.openRun();
    return {
      workspace: join(run.root, WORKSPACE),
      home: join(run.root, ISOLATED_HOME),
      tmp: join(run.root, "tmp"),
      packageFolder: join(run.root, PACKAGE),
      stripped: options.stripped && join(run.root, STRIPPED),
      prepared: options.prepared && join(run.root, PREPARED),
      launch: run.launch,
      close: () => run.close(),
    };
  };
}

/** A probe sees the changed copy, its installed packages, the interpreter and the tracer. */
function probePolicy({ root, tree, installed, tools, stripped, prepared, diskBytes }: StageOptions): IsolatedPolicy {
  const above = findPackagesAbove(root);
  const needed = outermost([...installed, ...tools, ...above]);
  const outside = needed.filter((path) => !isWithin(path, root) && !isSystemPath(path));
  const inside = needed.filter((path) => isWithin(path, root));
  // Editable installs and workspace links name the user's folder, so that path must lead to the copy. It takes a mount
  // where the real folder would be visible, and otherwise a link, unless the link would replace a folder that runs
  // need.
  const needsMount = isSystemPath(root) || outside.some((path) => isWithin(root, path));
  const needsLink = !needsMount && !["/tmp", "/var/tmp", WORKSPACE, ISOLATED_HOME].some((path) => isWithin(path, root));
  const visible: Mount[] = [
    ...outside.map((path) => ({ source: path, path })),
    ...(needsMount ? [{ source: tree, path: root }] : []),
    ...inside.map((path) => ({ source: path, path: join(WORKSPACE, relative(root, path)) })),
    ...["dist", "package.json"].map((name) => ({ source: join(PACKAGE_FOLDER, name), path: join(PACKAGE, name) })),
    ...(stripped ? [{ source: DEPENDENCIES_FOLDER, path: "/.overclaim/node_modules" }] : []),
    ...(stripped ? [{ source: stripped, path: STRIPPED }] : []),
    ...(prepared ? [{ source: prepared, path: PREPARED }] : []),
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
function unsandboxedStages(options: StageOptions): () => Promise<RunFolders> {
  const { root, tree, stripped } = options;
  const packagesByFolder = new Map<string, Package[]>();
  return async () => {
    const boundary = mkdtempSync(join(options.temporary, "run-"));
    const [workspace, home, tmp] = [join(boundary, WORKSPACE), join(boundary, ISOLATED_HOME), join(boundary, "tmp")];
    for (const folder of [dirname(workspace), home, tmp]) mkdirSync(folder, { recursive: true });
    await copyTree(tree, workspace);
    const inWorkspace = (path: string): string => join(workspace, relative(root, path));
    const installed = options.installed.map((target) => ({ target, path: inWorkspace(target) }));
    for (const { target, path } of [...installed, ...linksAbove(findPackagesAbove(root), workspace)]) {
      if (!existsSync(dirname(path)) || existsSync(path)) continue;
      const packages = packagesByFolder.get(target) ?? listPackages(target, root);
      packagesByFolder.set(target, packages);
      if (!packages.some(({ projectFolder }) => projectFolder)) symlinkSync(target, path);
      else
        for (const { name, projectFolder } of packages) {
          mkdirSync(dirname(join(path, name)), { recursive: true });
          symlinkSync(projectFolder ? inWorkspace(projectFolder) : join(target, name), join(path, name));
        }
    }
    return {
      workspace,
      home,
      tmp,
      packageFolder: PACKAGE_FOLDER,
      stripped,
      prepared: options.prepared,
      launch: { cwd: workspace },
      boundary,
      close: () => removeTree(boundary),
    };
  };
}

/** Puts the packages above the user's folder above the workspace, in the same order. */
function linksAbove(above: string[], workspace: string): Link[] {
  return above
    .slice(0, 4)
    .map((target, index) => ({ target, path: join(workspace, "../".repeat(index + 1), "node_modules") }));
}

/** `projectFolder` is set when the package is a link into the project. With no sandbox, it is relinked to the copy. */
type Package = { name: string; projectFolder?: string };

function listPackages(folder: string, root: string): Package[] {
  if (basename(folder) !== "node_modules") return [];
  const scoped = (scope: string): string[] => readdirSync(join(folder, scope)).map((name) => join(scope, name));
  const present = (name: string): boolean => existsSync(join(folder, name));
  const names = readdirSync(folder)
    .filter(present)
    .flatMap((name) => (name.startsWith("@") ? scoped(name) : name));
  return names.filter(present).map((name) => {
    const real = realpathSync(join(folder, name));
    return {
      name,
      projectFolder: isWithin(real, root) && !relative(root, real).includes("node_modules") ? real : undefined,
    };
  });
}
