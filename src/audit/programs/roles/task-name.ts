import type { Purpose, Role } from "../types.ts";
import { isListed } from "./arguments.ts";

export interface TaskName extends Pick<Role, "purposes" | "aspect"> {
  /** It names a part of the work, as `test:unit` and `lint:docs` do. */
  isNarrow: boolean;
  /** Some of its words are in none of the lists here. */
  hasOtherWords: boolean;
}

const PURPOSES: Purpose[] = ["tests", "lint", "build"];
const TYPES = "typecheck typing types type tsc mypy pyright";
const NAMES: Record<Purpose, string> = {
  tests: "test tests runtests spec specs e2e unit integration pytest unittest jest vitest mocha rspec coverage",
  lint: "lint linter eslint biome ruff clippy vet golangci flake8 pylint rubocop checkstyle ktlint detekt shellcheck",
  build: `build compile assemble ${TYPES}`,
};
const FORMAT = "fmt format formatting gofmt prettier black spotless";
const PARTS = "unit integration e2e shellcheck";
/** A name with one of these words prepares or tidies something, as `test:setup` and `clean-build` do. */
const CHORES = "setup install clean generate gen create seed prepare list init deps update start stop up down";
/** Words that do not narrow a task. */
const NEUTRAL = "run all ci full check checks fix race verbose quiet watch cov once with and strict prod";

/** What the name of a task or a script, such as `test:unit` or `run_tests.sh`, says of it. */
export function readTaskName(name: string): TaskName {
  const words = splitName(name);
  const has = (list: string): boolean => words.some((word) => isListed(list, word));
  const named = has(CHORES)
    ? []
    : words.flatMap((word) => PURPOSES.filter((purpose) => isListed(NAMES[purpose], word)));
  if (named.length === 0) {
    const isFormat = has(FORMAT) && !has(CHORES);
    const purposes: Purpose[] = isFormat && has("check ci verify") ? ["lint"] : [];
    return { purposes, aspect: isFormat ? "format" : undefined, isNarrow: false, hasOtherWords: !isFormat };
  }
  const aspect = has(TYPES) ? "types" : undefined;
  // In `build:test` and `lint-tests`, the first word says what is done. But `test:types` and `test:lint` run no test.
  const first: Purpose[] = aspect ? ["build"] : named.includes("lint") ? ["lint"] : named.slice(0, 1);
  const purposes = has("and") ? [...new Set(named)] : first;
  const isKnown = (word: string): boolean => [NEUTRAL, ...Object.values(NAMES)].some((list) => isListed(list, word));
  const hasOtherWords = !words.every(isKnown);
  return { purposes, aspect, isNarrow: hasOtherWords || has(PARTS), hasOtherWords };
}

function splitName(name: string): string[] {
  return name
    .replace(/\.(?:sh|bash|py|rb|[cm]?[jt]s)$/, "")
    .replace(/^py[\d.]*$/, "test")
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^a-z\d]+/)
    .filter((word) => word !== "");
}
