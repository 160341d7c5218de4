import type { Purpose } from "../types.ts";
import type { Flags } from "./arguments.ts";

/** A program that runs tasks which the project defines. Only their names say what they do. */
export interface TaskRunner extends Flags {
  /** With one of these flags it runs nothing. */
  idle?: string;
  /** Every operand is a task. Otherwise the first is, and the rest are its arguments. */
  takesMany?: boolean;
  /** Flags whose value names tasks, parted by commas. */
  taskFlags?: string;
  /** What it does when no task is named. */
  byDefault?: Purpose[];
  /** Tasks that mean the same in every project. */
  standard?: Record<string, Purpose[]>;
  /** Matches the arguments that turn its tests off. */
  skipsTests?: RegExp;
}

const TEST_FILTERS = "-t -k -g -run --grep --filter --testNamePattern --testPathPattern --test-name-pattern --project";
const SCRIPTS: TaskRunner = {
  valued: "--prefix --cwd -C --dir --reporter --config --loglevel --timeout",
  filters: `${TEST_FILTERS} -F -w --workspace`,
  standard: { t: ["tests"] },
};
const BOTH: Purpose[] = ["tests", "build"];
const MISE: TaskRunner = { valued: "-C --cd -j --jobs -E -o --output", filters: TEST_FILTERS, idle: "-n --dry-run" };

export const SCRIPT: TaskRunner = { filters: TEST_FILTERS };

export const TASK_RUNNERS: Record<string, TaskRunner> = {
  npm: SCRIPTS,
  "npm run": SCRIPTS,
  "npm run-script": SCRIPTS,
  pnpm: SCRIPTS,
  "pnpm run": SCRIPTS,
  yarn: SCRIPTS,
  "yarn run": SCRIPTS,
  bun: SCRIPTS,
  "bun run": SCRIPTS,
  "deno task": SCRIPTS,
  composer: SCRIPTS,
  "hatch run": SCRIPT,
  mise: MISE,
  "mise run": MISE,
  "mise r": MISE,
  "mise tasks run": MISE,
  make: { valued: "-C -f --directory --file", idle: "-n --dry-run -q", takesMany: true, byDefault: ["build"] },
  just: { valued: "-f --justfile -d", filters: TEST_FILTERS, idle: "-l --list -n --dry-run --summary --show" },
  task: { valued: "-d --dir -t --taskfile", idle: "-l --list -a --list-all -n --dry", takesMany: true },
  rake: { valued: "-f", idle: "-T --tasks -n --dry-run", takesMany: true },
  turbo: { filters: "--filter -F", limits: "--affected", idle: "--dry --dry-run", takesMany: true },
  "turbo run": { filters: "--filter -F", limits: "--affected", idle: "--dry --dry-run", takesMany: true },
  nx: { filters: TEST_FILTERS },
  "nx run": { filters: TEST_FILTERS },
  "nx run-many": { taskFlags: "-t --target --targets", filters: "-p --projects", takesMany: true },
  tox: { taskFlags: "-e", filters: "-k", idle: "-l -a --notest", byDefault: ["tests"] },
  nox: { taskFlags: "-s -e --session --sessions", filters: "-k", idle: "-l --list", byDefault: ["tests"] },
  "pre-commit run": { valued: "-c --config --hook-stage --from-ref --to-ref", filters: "--files", byDefault: ["lint"] },
  bazel: {},
  mvn: {
    valued: "-f --file -P -s -T",
    filters: "-pl --projects -Dtest -Dit.test -Dgroups",
    takesMany: true,
    standard: { test: BOTH, package: BOTH, verify: BOTH, install: BOTH, "test-compile": ["build"] },
    skipsTests: /-D(?:skipTests|maven\.test\.skip)(?!=false)/,
  },
  gradle: {
    valued: "-p --project-dir -x --exclude-task --console --warning-mode",
    filters: "--tests",
    idle: "-m --dry-run",
    takesMany: true,
    standard: {
      build: BOTH,
      check: ["tests", "lint"],
      testClasses: ["build"],
      compileTestJava: ["build"],
      compileTestKotlin: ["build"],
    },
    skipsTests: /(?:-x|--exclude-task) :?(?:test|check)\b/,
  },
};
