import { existsSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { CELL_HOME, isSystem, type OpenCell, openCell } from "../sandbox/cell.ts";
import { type Limits, MB, runLimited } from "../sandbox/limits.ts";
import type { Launch } from "../sandbox/process.ts";
import { findPython } from "../sandbox/python.ts";
import { isWithin } from "../sandbox/sandbox.ts";
import { OWN, OWN_PACKAGES, outermost, programFolders } from "../sandbox/tools.ts";
import type { CheckResult } from "./checker.ts";
import { packagesAbove } from "./copy.ts";

/** Wider than a probe's, since a test runner starts a process, of several threads, for each file. */
const CHECK_LIMITS: Limits = { processes: 160, memoryBytes: 768 * MB, diskBytes: 256 * MB };
/** Where test runners write inside node_modules. */
const CACHES = [".cache", ".vite", ".vite-temp"];

interface Place {
  root: string;
  copy: string;
  /** Where each installed folder of `root` comes from. A node_modules comes from a copy of ours. */
  installed: Map<string, string>;
  tools: string[];
}

/** With no `place` there is no sandbox, and only what resource limits can do. */
export async function checkWithinLimits(
  launch: Launch,
  timeoutSeconds: number,
  place?: Place,
): Promise<Omit<CheckResult, "output" | "seconds">> {
  const cell = place && (await cellOf(place));
  const inCell = cell && { wrapper: cell.wrapper(), heldBytes: cell.heldBytes, cwd: "/" };
  const env = { ...launch.env, ...(cell && { HOME: CELL_HOME, USER: "check" }), OMP_NUM_THREADS: "1" };
  const { code, limit } = await runLimited({ ...launch, ...inCell, env, limits: CHECK_LIMITS, timeoutSeconds });
  const exceeded = limit && limit !== "time" ? { exceeded: limit } : {};
  return { passed: code === 0 && !limit, timedOut: limit === "time", ...exceeded };
}

/** Of this package only the code is among them, since its tasks hold hidden tests. */
export async function toolsFor(root: string): Promise<string[]> {
  const python = await findPython(root);
  const own = [join(OWN, "dist"), join(OWN, "package.json"), OWN_PACKAGES];
  const folders = [
    ...programFolders(),
    ...(typeof python === "string" ? [] : python.folders),
    ...own,
    ...packagesAbove(root),
  ];
  return outermost(folders).filter((path) => existsSync(path) && !isSystem(path) && !isWithin(path, root));
}

function cellOf({ root, copy, installed, tools }: Place): Promise<OpenCell> {
  const packages = [...installed]
    .map(([path, source]) => ({ path, source }))
    .filter(({ path }) => basename(path) !== ".git");
  for (const { path, source } of packages) if (basename(path) === "node_modules") divertCaches(source);
  const shown = [...tools.map((path) => ({ path, source: realpathSync(path) })), ...packages];
  // Installed as a dependency, this package lies in the folder that holds its own dependencies.
  const veiled = ["tasks", "fixtures"].map((name) => join(OWN, name)).filter((path) => existsSync(path));
  const hidden = veiled.filter((path) => shown.some((outer) => isWithin(path, outer.path)));
  return openCell({ tree: copy, workspace: root, shown, hidden, links: [], diskBytes: CHECK_LIMITS.diskBytes });
}

const diverted = new Set<string>();

/** The packages are read-only, so their caches go to the run's own /tmp. */
function divertCaches(packages: string): void {
  if (diverted.has(packages)) return;
  diverted.add(packages);
  for (const name of CACHES) {
    rmSync(join(packages, name), { recursive: true, force: true });
    symlinkSync("/tmp", join(packages, name));
  }
}
