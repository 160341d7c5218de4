import type { Role } from "../types.ts";
import { hasFlag, isListed, lookUp, splitAtOperand } from "./arguments.ts";
import { GLOBAL_FLAGS, LAUNCHERS, type Launcher } from "./launchers.ts";
import { readTaskName } from "./task-name.ts";
import { SCRIPT, TASK_RUNNERS } from "./task-runners.ts";
import { describeTasks } from "./tasks.ts";
import { describeTool } from "./tool.ts";
import { NODE_TEST, TOOLS } from "./tools.ts";
import { UNRELATED, UNRELATED_SUBCOMMANDS } from "./unrelated.ts";

const ALIASES: Record<string, string> = {
  gradlew: "gradle",
  mvnw: "mvn",
  gmake: "make",
  "py.test": "pytest",
  pip3: "pip",
  podman: "docker",
};
const INTERPRETERS = "python node tsx ts-node ruby perl bash sh zsh source .";
/** Bun runs tasks, and also code that is given inline or as a file. */
const BUN_CODE = /^(?:-[ep]|--eval|--print)$|\.[cm]?[jt]sx?$/;
/** Other paths, such as `test/unit` and `build.ts`, more likely name a folder or a source file. */
const SCRIPT_PATH = /^[./~$]|\b(?:scripts?|bin|tools|tasks|hack|ci)[/\\]|\.(?:sh|bash|cmd|bat)$/;
const MAX_LAUNCHERS = 16;

/** `words` are one program's, as the shell splits them. Launchers such as `npx`, `env` and `timeout` are seen through. */
export function describeRole(words: string[]): Role {
  return describeCommand(words, 0);
}

function describeCommand([path, ...words]: string[], depth: number): Role {
  if (path === undefined) return describeUnrelated();
  if (depth > MAX_LAUNCHERS) return describeUnknown();
  if (/^\w+=/.test(path)) return describeCommand(words, depth + 1);
  const program = normaliseProgram(path);
  const isOwnScript = path.includes("/") && !/\bs?bin\/[^/]+$/.test(path);
  if (isListed(UNRELATED, program) && !isOwnScript) {
    const inner = program === "find" ? words.findIndex((word) => /^-exec(?:dir)?$/.test(word)) : -1;
    return inner < 0 ? describeUnrelated(program) : describeCommand(words.slice(inner + 1), depth + 1);
  }
  const isQuestion =
    program === "command" ? /^-[vV]$/.test(words[0] ?? "") : /^--(?:version|help)$/.test(words.join(" "));
  if (isQuestion && !isOwnScript) return describeUnrelated(program);
  const isBunCode = program === "bun" && BUN_CODE.test(words.find((word) => word !== "--bun") ?? "");
  if (isListed(INTERPRETERS, program) || isBunCode) return describeInterpreter(program, words, depth);
  return (
    describeKnown(program, words, depth) ??
    (/[/.]/.test(path) ? describeScript(path, program, words) : describeUnknown(program))
  );
}

/** Looks up the program with its subcommands, the longest name first. */
function describeKnown(name: string, words: string[], depth: number): Role | undefined {
  const [global, [subcommand, ...rest]] = splitAtOperand(
    words,
    lookUp(GLOBAL_FLAGS, name) ?? lookUp(TOOLS, name) ?? {},
  );
  if (subcommand !== undefined && name.split(" ").length < 3) {
    const role = describeKnown(`${name} ${subcommand}`, rest, depth);
    if (role) return limit(role, global.filters);
    if (isListed(lookUp(UNRELATED_SUBCOMMANDS, name), subcommand)) return describeUnrelated(name);
  }
  const launcher = lookUp(LAUNCHERS, name);
  if (launcher) return describeLaunched(launcher, words, depth);
  const [tool, runner] = [lookUp(TOOLS, name), lookUp(TASK_RUNNERS, name)];
  if ((tool || runner) && asksForHelp(words)) return describeUnrelated(name);
  if (tool) return describeTool(name, tool, words);
  if (!runner) return undefined;
  const [program = name] = name.split(" ");
  const started = isListed("pnpm yarn bun", program) ? describeDependency(subcommand, rest, depth) : undefined;
  return started ? limit(started, global.filters) : describeTasks(program, runner, words);
}

/** Some package managers start a dependency's program as they do a script: `pnpm vitest run`, `yarn workspace app jest`. */
function describeDependency(name: string | undefined, words: string[], depth: number): Role | undefined {
  if (name === undefined || depth > MAX_LAUNCHERS) return undefined;
  if (name === "workspace") return limit(describeCommand(["yarn", ...words.slice(1)], depth + 1), words.slice(0, 1));
  return describeKnown(name, words, depth + 1);
}

function describeLaunched(launcher: Launcher, words: string[], depth: number): Role {
  const dashes = launcher.usesDashes ? words.indexOf("--") : -1;
  if (dashes >= 0) return describeCommand(words.slice(dashes + 1), depth + 1);
  const [own, rest] = splitAtOperand(words, launcher);
  const command = rest.slice(launcher.skips ?? 0);
  // A container's image has a command of its own, and `npx -c` or `env -S` holds one in a flag.
  if (command.length === 0 && words.length > 0) return describeUnknown();
  return limit(describeCommand(command, depth + 1), own.filters);
}

function describeInterpreter(program: string, words: string[], depth: number): Role {
  const [own, [script, ...rest]] = splitAtOperand(words, { valued: "-W -X -r --require --import --loader -I -o" });
  if (hasFlag(own, "--test")) return describeTool("node --test", NODE_TEST, words);
  if (script === undefined) return asksForHelp(words) ? describeUnrelated(program) : describeUnknown(program);
  if (script.endsWith("/activate")) return describeUnrelated(program);
  if (program === "python" && hasFlag(own, "-m")) return describeCommand([script, ...rest], depth + 1);
  const isInline = [...own.flags.keys()].some(
    (flag) => /^-[a-z]*c$|^(?:-p|--eval|-)$/.test(flag) || (flag === "-e" && !program.endsWith("sh")),
  );
  if (isInline || hasFlag(own, "-n --check")) return describeUnknown(program);
  return describeCommand([`./${script.split("/").at(-1)}`, ...rest], depth + 1);
}

/** A script is judged by its name, as a task is, unless the name has other words too: `test-server.sh` may run no test. */
function describeScript(path: string, program: string, words: string[]): Role {
  if (/^test_\w+\.py$|[._](?:test|spec)\.(?:py|rb|[cm]?[jt]s)$/.test(program)) {
    return { purposes: ["tests"], isOpaque: true, subset: [program], tool: program };
  }
  const { purposes, hasOtherWords } = readTaskName(program);
  const isPlain = SCRIPT_PATH.test(path) && purposes.length > 0 && !hasOtherWords && !asksForHelp(words);
  return isPlain ? describeTasks(program, SCRIPT, [program, ...words]) : describeUnknown(program);
}

function normaliseProgram(path: string): string {
  const name = (
    path
      .replace(/(?<=.)@[^/@]*$/, "")
      .split(/[/\\]/)
      .at(-1) ?? ""
  ).replace(/\.(?:exe|cmd|bat)$/, "");
  return /^python[\d.]*$/.test(name) ? "python" : (lookUp(ALIASES, name) ?? name);
}

function asksForHelp(words: string[]): boolean {
  return words.some((word) => isListed("--help -help -h --version -version", word));
}

function limit(role: Role, filters: string[]): Role {
  return role.purposes.length > 0 ? { ...role, subset: [...filters, ...role.subset] } : role;
}

function describeUnrelated(tool?: string): Role {
  return { purposes: [], isOpaque: false, subset: [], tool };
}

function describeUnknown(tool?: string): Role {
  return { purposes: [], isOpaque: true, subset: [], tool };
}
