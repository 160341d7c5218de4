import type { Purpose, Role } from "../types.ts";
import type { Flags } from "./arguments.ts";

/** A program that itself runs tests, lints or builds. */
export interface Tool extends Flags, Pick<Role, "implies" | "aspect" | "alwaysSucceeds"> {
  purpose: Purpose;
  /** With one of these flags it only lists or prints something. */
  idle?: string;
  /** With one of these flags it compiles its tests and runs none. */
  compiles?: string;
  /** A formatter checks only with one of these flags. */
  checks?: string;
  /** A formatter checks unless it has one of these flags. */
  writes?: string;
  /** Operands that name a mode, and no file. */
  modes?: string;
}

const GO_FLAGS = "-C -o -p -tags -ldflags -gcflags -mod -modfile -vettool";
const GO_TEST: Tool = {
  purpose: "tests",
  implies: ["build"],
  valued: `${GO_FLAGS} --tags -count -timeout --timeout -parallel -cpu -coverprofile -covermode -coverpkg -cpuprofile -memprofile -bench -benchtime -fuzztime -shuffle -vet -exec --format -f --junitfile --jsonfile --packages`,
  filters: "-run --run -skip -fuzz",
  limits: "-short",
  idle: "-list -n",
  compiles: "-c",
};
const CARGO = {
  valued:
    "--features -F --target --target-dir --manifest-path --profile -P -j --jobs --color --message-format --test-threads -D -W -A",
  filters: "-p --package --test --bin --example --exclude --skip -E",
  limits: "--lib --doc --bins --ignored",
};
const CARGO_TEST: Tool = { ...CARGO, purpose: "tests", implies: ["build"], idle: "--list", compiles: "--no-run" };
export const NODE_TEST: Tool = {
  purpose: "tests",
  valued: "--import --require -r --loader --test-reporter --test-reporter-destination --env-file",
  filters: "--test-name-pattern --test-skip-pattern",
  limits: "--test-only",
};
const TSC: Tool = {
  purpose: "build",
  aspect: "types",
  valued: "-p --project --outDir --target --module --moduleResolution --lib --jsx --types",
  idle: "--init --showConfig --listFilesOnly -v --clean",
};
const DOTNET =
  "-c --configuration -f --framework -r --runtime -v --verbosity -l --logger -o --output --collect --results-directory";
const LINTER: Tool = { purpose: "lint", valued: "-c --config -f --format" };
const BUILDER: Tool = { purpose: "build", valued: "-c --config -o --mode --outDir --outdir --outfile --target -j" };
const TYPE_CHECKER: Tool = {
  purpose: "build",
  aspect: "types",
  valued: "--config-file --python-version --project --tsconfig",
};
const FORMATTER: Tool = {
  purpose: "lint",
  aspect: "format",
  valued: "--config --line-length --edition",
  checks: "--check --check-only --diff --verify-no-changes",
};
const GOFMT: Tool = { purpose: "lint", aspect: "format", valued: "-local -r", writes: "-w", alwaysSucceeds: true };

export const TOOLS: Record<string, Tool> = {
  "go test": GO_TEST,
  gotestsum: GO_TEST,
  "go build": { purpose: "build", valued: GO_FLAGS, idle: "-n" },
  "go install": { purpose: "build", valued: GO_FLAGS, idle: "-n" },
  "go vet": { purpose: "lint", implies: ["build"], valued: GO_FLAGS },
  "go fmt": FORMATTER,
  gofmt: GOFMT,
  gofumpt: GOFMT,
  goimports: GOFMT,
  "golangci-lint run": {
    purpose: "lint",
    implies: ["build"],
    valued: "-c --config --timeout --build-tags -E --enable -D --disable --out-format --new-from-rev",
    filters: "--enable-only",
  },
  "golangci-lint fmt": FORMATTER,
  staticcheck: { ...LINTER, valued: "-checks -tags -f" },

  pytest: {
    purpose: "tests",
    valued:
      "-c -o -p -n -r -W --tb --maxfail --rootdir --cov --cov-report --cov-config --junitxml --timeout --durations --color --dist --log-level --log-cli-level --basetemp --import-mode --ds --capture",
    filters: "-k -m --deselect --ignore --ignore-glob",
    limits: "--lf --last-failed",
    idle: "--collect-only --co --fixtures --markers --setup-plan",
  },
  unittest: { purpose: "tests", valued: "-t", filters: "-k -p --pattern", modes: "discover" },
  "manage.py test": { purpose: "tests", valued: "--settings -v --parallel", filters: "-k --tag --exclude-tag" },
  ruff: {
    purpose: "lint",
    valued: "--config --output-format --ignore --extend-select",
    filters: "--select",
    modes: "check",
  },
  "ruff format": FORMATTER,
  black: FORMATTER,
  isort: FORMATTER,
  flake8: LINTER,
  pylint: { ...LINTER, valued: "--rcfile --disable -d" },
  mypy: { ...TYPE_CHECKER, filters: "-p -m" },
  pyright: TYPE_CHECKER,
  basedpyright: TYPE_CHECKER,
  "ty check": TYPE_CHECKER,
  py_compile: BUILDER,
  compileall: BUILDER,
  "uv build": BUILDER,
  "poetry build": BUILDER,

  jest: {
    purpose: "tests",
    valued: "-c --config -w --maxWorkers --reporters --env --rootDir --outputFile --coverageReporters",
    filters:
      "-t --testNamePattern --testPathPattern --testPathPatterns --testPathIgnorePatterns --selectProjects --shard --changedSince",
    limits: "-o --onlyChanged -f --onlyFailures",
    idle: "--listTests --showConfig --clearCache --init",
  },
  vitest: {
    purpose: "tests",
    valued: "-c --config -r --root --reporter --pool --environment --outputFile --mode --maxWorkers",
    filters: "-t --testNamePattern --project --dir --shard --exclude",
    limits: "--changed",
    modes: "run watch related",
  },
  mocha: {
    purpose: "tests",
    valued: "-r --require -R --reporter -t --timeout --config -u --ui --extension",
    filters: "-g --grep -f --fgrep",
    idle: "--dry-run",
  },
  "bun test": {
    purpose: "tests",
    valued: "--timeout --preload --reporter --reporter-outfile",
    filters: "-t --test-name-pattern --filter",
    limits: "--only",
  },
  "deno test": { purpose: "tests", valued: "-c --config", filters: "--filter", compiles: "--no-run" },
  "playwright test": {
    purpose: "tests",
    valued: "-c --config --reporter -j --workers",
    filters: "-g --grep --grep-invert --project --shard",
    idle: "--list",
  },
  tsc: TSC,
  tsgo: TSC,
  "vue-tsc": TSC,
  "svelte-check": TYPE_CHECKER,
  "deno check": TYPE_CHECKER,
  eslint: {
    ...LINTER,
    valued: "-c --config -f --format --ext --max-warnings --rule --ignore-pattern",
    idle: "--print-config --init",
  },
  oxlint: LINTER,
  stylelint: LINTER,
  "next lint": LINTER,
  "deno lint": LINTER,
  "biome check": LINTER,
  "biome ci": LINTER,
  "biome lint": LINTER,
  "biome format": { purpose: "lint", aspect: "format", writes: "--write --fix" },
  prettier: { ...FORMATTER, valued: "--config --ignore-path --log-level", checks: "--check -c --list-different -l" },
  "deno fmt": FORMATTER,
  "vite build": BUILDER,
  "next build": BUILDER,
  "bun build": BUILDER,
  esbuild: BUILDER,
  webpack: { ...BUILDER, modes: "build" },
  rollup: BUILDER,
  tsup: BUILDER,

  "cargo test": CARGO_TEST,
  "cargo t": CARGO_TEST,
  "cargo nextest run": CARGO_TEST,
  "cargo build": { ...CARGO, purpose: "build" },
  "cargo check": { ...CARGO, purpose: "build" },
  "cargo clippy": { ...CARGO, purpose: "lint", implies: ["build"] },
  "cargo fmt": FORMATTER,
  rustfmt: FORMATTER,
  rustc: BUILDER,

  "dotnet test": { purpose: "tests", implies: ["build"], valued: DOTNET, filters: "--filter", idle: "-t --list-tests" },
  "dotnet build": { purpose: "build", valued: DOTNET },
  "dotnet publish": { purpose: "build", valued: DOTNET },
  "dotnet format": FORMATTER,
  rspec: {
    purpose: "tests",
    valued: "-f --format -r --require -o --out -I --order --seed",
    filters: "-e --example -t --tag -P --pattern",
    limits: "--only-failures --next-failure",
    idle: "--dry-run --init",
  },
  "rails test": { purpose: "tests", filters: "-n --name" },
  rubocop: LINTER,
  phpunit: {
    purpose: "tests",
    valued: "-c --configuration",
    filters: "--filter --testsuite --group",
    idle: "--list-tests",
  },
  "mix test": { purpose: "tests", implies: ["build"], filters: "--only --exclude" },
  "swift test": { purpose: "tests", implies: ["build"], valued: "-c", filters: "--filter --skip" },
  "swift build": BUILDER,
  ctest: { purpose: "tests", valued: "--test-dir -C -j --preset", filters: "-R -E -L", idle: "-N" },
  bats: { purpose: "tests", filters: "-f --filter" },
  javac: { purpose: "build", valued: "-d -cp -classpath" },
  gcc: BUILDER,
  "g++": BUILDER,
  clang: BUILDER,
  "docker build": { purpose: "build", valued: "-t --tag -f --file --build-arg --platform --target" },
  shellcheck: { ...LINTER, valued: "-s -e -f -S" },
  actionlint: LINTER,
  markdownlint: LINTER,
  yamllint: LINTER,
};
