import type { Purpose, Role } from "../types.ts";
import { type Flags, hasFlag, isListed, listTargets, parseArguments } from "./arguments.ts";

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

const NAMES: Record<Purpose, string> = {
  tests: "test tests spec specs e2e unit pytest unittest jest vitest mocha rspec coverage py",
  lint: "lint linter eslint biome ruff clippy vet golangci flake pylint rubocop checkstyle ktlint detekt shellcheck",
  build: "build compile assemble typecheck types type tsc mypy pyright",
};
const FORMAT = "fmt format formatting gofmt prettier black spotless";
/** A name with one of these words prepares or tidies something, as `test:setup` and `clean-build` do. */
const CHORES = "setup install clean generate gen create seed prepare list init deps update";
/** Words that do not narrow a task. */
const NEUTRAL = "run all ci full check checks fix race verbose quiet watch cov once with and strict sh bash js mjs ts";

/** What the name of a task or a script, such as `test:unit` or `run_tests.sh`, says of it. */
export function readTaskName(name: string): Pick<Role, "purposes" | "aspect"> & { isNarrow: boolean } {
  const words = name
    .replace(/\.py$/, "")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/(?<!e)\d+/g, "")
    .split(/[^a-z2]+/)
    .filter(Boolean);
  const has = (list: string): boolean => words.some((word) => isListed(list, word));
  if (has(CHORES)) return { purposes: [], isNarrow: false };
  const named = words.flatMap((word) =>
    (["tests", "lint", "build"] as const).filter((purpose) => isListed(NAMES[purpose], word)),
  );
  if (named.length === 0 && has(FORMAT))
    return { purposes: has("check ci verify") ? ["lint"] : [], aspect: "format", isNarrow: false };
  const aspect = has("typecheck types type tsc mypy pyright") ? "types" : undefined;
  // In `build:test` and `lint-tests`, the first word says what is done.
  const first = aspect ? (["build"] as Purpose[]) : named.slice(0, 1);
  const purposes = has("and") ? [...new Set(named)] : first;
  const isPlain = (word: string): boolean =>
    isListed(NEUTRAL, word) || purposes.some((purpose) => isListed(NAMES[purpose], word));
  return { purposes, aspect, isNarrow: purposes.length > 0 && (has("unit e2e") || !words.every(isPlain)) };
}

export function describeTasks(tool: string, runner: TaskRunner, words: string[]): Role {
  const parsed = parseArguments(words, { ...runner, valued: `${runner.valued ?? ""} ${runner.taskFlags ?? ""}` });
  if (hasFlag(parsed, runner.idle)) return { purposes: [], isOpaque: false, subset: [], tool };
  const operands = parsed.operands.filter((operand) => !/^\w+=|^\d+$/.test(operand));
  const flagged = [...parsed.flags].flatMap(([flag, value]) =>
    isListed(runner.taskFlags, flag) ? value.split(",") : [],
  );
  // mise parts its tasks with `:::`.
  const isTask = (_: string, index: number): boolean =>
    runner.takesMany || (index === 0 && !runner.taskFlags) || operands[index - 1] === ":::";
  const tasks = [...flagged, ...operands.filter(isTask)];
  const rest = operands.filter((operand, index) => !isTask(operand, index) && operand !== ":::");
  const read = tasks.map((task) => {
    const standard = runner.standard && Object.hasOwn(runner.standard, task) ? runner.standard[task] : undefined;
    return { task, ...(standard ? { purposes: standard, isNarrow: false, aspect: undefined } : readTaskName(task)) };
  });
  const named = tasks.length === 0 ? (runner.byDefault ?? []) : read.flatMap(({ purposes }) => purposes);
  const skipsTests = runner.skipsTests?.test(words.join(" "));
  const purposes = [...new Set(named)].filter((purpose) => !(skipsTests && purpose === "tests"));
  const settings = parsed.operands.filter((operand) => /^(?:TESTS?|RUN|PKGS?|FILTER|FILES?|SPEC)=/.test(operand));
  const subset = [
    ...read.filter(({ isNarrow }) => isNarrow).map(({ task }) => task),
    ...listTargets(rest),
    ...settings,
    ...parsed.filters,
  ];
  const aspect = read.length === 1 ? read[0]?.aspect : undefined;
  return {
    purposes,
    isOpaque: true,
    subset: purposes.length > 0 ? subset : [],
    tool,
    tasks,
    ...(aspect && { aspect }),
  };
}
