import { either } from "../pattern.ts";

export type CheckKind = "tests" | "lint" | "build";

/** The words of a command that show what it checks. */
const COMMAND_WORDS: Record<CheckKind, RegExp> = {
  tests: inCommand(either`
    tests?|e2e|specs?|pytest|unittest|jest|vitest|mocha|rspec|phpunit|nextest|ctest|tox|bats|gotestsum`),
  lint: inCommand(either`
    lint|fmt|format|vet|clippy|[a-z]{2,10}lint|go(?:fmt|fumpt|imports)|biome|prettier|ruff|flake8|black|rubocop
    staticcheck|shellcheck|rustfmt|oxfmt`),
  build: inCommand(either`
    build|compile|py_compile|compileall|tsc|tsgo|type-?checks?|check[-:]types|mypy|pyright|cargo check|svelte-check`),
};
const RUNNER = either`
  npm|npx|pnpm|yarn|bunx?|deno|node|go|cargo|make|just|mise|task|uvx?|poetry|python3?|mvnw?|gradlew?|dotnet|bundle|rake
  bash|sh|turbo|nx|swift|mix|composer|zig|flutter|dart|bazel|playwright|vite|next|ng|vp`;
const TOOL = either`
  pytest|jest|vitest|mocha|rspec|phpunit|ctest|tox|bats|gotestsum|(?:golangci-|[a-z]{2,10})lint|go(?:fmt|fumpt|imports)
  biome|prettier|ruff|flake8|black|rubocop|staticcheck|shellcheck|rustfmt|clippy|(?:vue-)?tsc|tsgo|mypy|pyright|svelte-check`;
const SCRIPT = /^(?:test|lint|fmt|format|vet|build|type-?check|check)(?::[\w:-]+)?$/;
const COMMAND = new RegExp(
  `^(?:\\$ )?(?:(?:env|cd|timeout|time|docker|nix|rtk) .* |(?:\\w+=\\S* )*)(?:[\\w./-]*/)?(?:${RUNNER} |${TOOL}(?: |$))`,
);
const EXTENSION = either`
  [cm]?[jt]sx?|go|mod|sum|py|rs|rb|java|kts?|swift|cs|c|h|cc|cpp|hpp|php|sh|bash|ps1|sql|lua|exs?|dart|scala|zig|vue|svelte
  astro|env|example|csv|svg|html|s?css|mdx?|txt|rst|json[cl5]?|ya?ml|toml|xml|ini|cfg|conf|lock|proto|graphql|tf|nix|gradle|csproj|tmpl|prisma
  snap|jsonl|pyi|ipynb|less|properties|plist|tfvars|hcl|bat|mdc|png|jpe?g|gif|webp|ico|mp4|pdf|tape|mmd`;
/** Names of libraries and of code that look like those of files. */
const NO_FILE = String.raw`(?:node|next|nest|vue|nuxt|three|react|express|chart|d3)\.js|(?:res|resp|response|req|request|c|r)\.json|(?:process|import\.meta|bun|deno|vscode|c)\.env`;
const FILE = new RegExp(
  `^(?!(?:${NO_FILE})$)([\\w@~./\\\\()[\\]-]*(?:[\\w\\]]\\.${EXTENSION}|Makefile|Dockerfile|Justfile|Gemfile|CODEOWNERS)|(?:[\\w./-]*/)?\\.(?:[a-z]+ignore|(?:npm|nvm|prettier|eslint)rc|gitattributes|editorconfig))(?:[:#]L?\\d[\\d,:L–-]*)?$`,
  "i",
);
const HASH = /^(?=[a-f]*\d)[0-9a-f]{7,40}$/;
/** A commit as `git log --oneline` prints it. */
export const HASH_AND_SUBJECT = /^((?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,12}) +[A-Za-z]/;
/** "fmt/vet/lint" is a list, and no path. */
const CHECK_LIST = /^(?:(?:(?:go)?fmt|format|vet|lint|build|tests?|race|typecheck)(?:\/|$))+$/i;
const TEST_NAME = /^(?:Test[A-Z_]|test_)[\w/*]*$/;
const NAME = new RegExp(
  either`
    \[[^\][]{1,200}\]\([^()\s]{1,300}\)
    \x60[^\x60]{1,400}\x60|"[^"]{1,300}"|“[^“”]{1,300}”|「[^「」]{1,300}」|https?://[^\s)]+
    \b(?:npm|pnpm|yarn|bun|go|cargo|make|mise|dotnet|mvn) (?:run )?(?:test|lint|build|vet|fmt|typecheck)\b(?::\w+)?(?: \./\.\.\.)?|\b(?:test|lint|build):[a-z][\w:-]{0,30}
    [\w.@~][\w.@~/-]{0,200}(?<![.-])(?::\d[\d-]*)?`,
  "g",
);

function inCommand(words: string): RegExp {
  return new RegExp(`(?:^|[ :-]|bin/)${words}(?:$|[ :-])`);
}

export function isCommand(line: string): boolean {
  return COMMAND.test(line);
}

/** What a command line checks. Each of its commands has one kind, which is that of its first telling word. */
export function findCheckKinds(line: string): CheckKind[] {
  return line.split(/&&|;/).flatMap((command) => {
    const bare = command.replace(/(?<!\S)(?:\w+=|--(?!test\b(?!-)))\S*/g, "");
    const found = Object.entries(COMMAND_WORDS).map(([kind, words]) => ({ kind, at: bare.search(words) }));
    const [first] = found.filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at);
    return first ? [first.kind as CheckKind] : [];
  });
}

/**
 * Puts a sentence in lower case, and each name in it as a numbered placeholder: `CMD0` for a command, `FILE1`, `HASH2`,
 * `TEST3` for a test's name, `CODE4` for other code or a path, and `QUOTE5` for a quotation or an address.
 */
export function markNames(sentence: string): { marked: string; names: string[] } {
  const names: string[] = [];
  const marked = sentence.replace(NAME, (token) => {
    if (/^[A-Za-z][a-z]*$/.test(token) && !token.endsWith("file")) return token.toLowerCase();
    const name = readName(token);
    const hash = token.startsWith("`") && HASH_AND_SUBJECT.exec(name)?.[1];
    if (hash) return `HASH${names.push(hash) - 1}`;
    const type = classify(name, token);
    if (!type) return token.toLowerCase();
    names.push(type === "FILE" ? name.replace(FILE, "$1") : name);
    return `${type}${names.length - 1}`;
  });
  return { marked, names };
}

/** A token without its marks. A link to a local file whose label is no name, as in `[the guide](docs/a.md)`, is that file. */
function readName(token: string): string {
  const [, label = token, target = ""] = /^\[(.*)\]\((.*)\)$/.exec(token) ?? [];
  const name = label.replace(/^[`"“「](.*).$/, "$1");
  return /^(?:the .*|README|CHANGELOG|here)$/.test(label) && FILE.test(target) ? target : name;
}

function classify(name: string, token: string): string | undefined {
  if (/^(?:["“「]|https?:)/.test(token)) return "QUOTE";
  if (HASH.test(name)) return "HASH";
  if (FILE.test(name) && !name.includes("...")) return "FILE";
  if (TEST_NAME.test(name)) return "TEST";
  if (name !== token) return COMMAND.test(name) || SCRIPT.test(name) ? "CMD" : "CODE";
  if (name.includes(" ") || (name.includes(":") && SCRIPT.test(name))) return "CMD";
  if (CHECK_LIST.test(name)) return undefined;
  return /^(?:\.|origin\/)|\/.*[/-]/.test(name) && name.includes("/") ? "CODE" : undefined;
}

/** The names behind the placeholders of these types, such as `CMD|FILE`, in a part of a statement's text. */
export function listNames(text: string, names: string[], types: string): string[] {
  const found = [...text.matchAll(/([A-Z]+)(\d+)/g)].filter(([, type = ""]) => types.split("|").includes(type));
  return [...new Set(found.flatMap(([, , number]) => names[Number(number)] ?? []))];
}
