import { parseShell, type ShellNode } from "../../input/shell.ts";
import { joinFolders } from "./folders.ts";
import type { Program } from "./types.ts";

/** A command line, reduced to what decides the exit status of each part. */
export type Step =
  | { type: "program"; program: Program; body?: Step; substitutions: Step[]; assigned: string[] }
  | { type: "list"; steps: Step[]; stopsOnError: boolean }
  | { type: "pipe"; steps: Step[]; failsWithAny: boolean }
  | { type: "&&" | "||"; steps: [Step, Step] }
  /** A loop, a branch, a negation or a background job. Its status says nothing sure about its parts. */
  | { type: "opaque"; steps: Step[]; isConditional: boolean };

/** What `set` and `cd` have changed. A subshell gets a copy. */
interface Shell {
  pipefail: boolean;
  errexit: boolean;
  folder?: string;
  depth: number;
}

const MAX_SHELL_DEPTH = 4;
/** A longer chain of `&&` would overflow the stack of the functions that walk it. */
const MAX_CHAIN = 500;

export function readSteps(line: string, shell: Shell = { pipefail: false, errexit: false, depth: 0 }): Step {
  const tree = parseShell(line);
  return tree ? readNode(tree, shell) : { type: "list", steps: [], stopsOnError: false };
}

/** The programs of a step, in the order in which they start. A shell that is given a script stands for its programs. */
export function flattenSteps(step: Step): Program[] {
  if (step.type !== "program") return step.steps.flatMap(flattenSteps);
  const own = step.body ? flattenSteps(step.body) : [step.program];
  return [...step.substitutions.flatMap(flattenSteps), ...own];
}

function readNode(node: ShellNode, shell: Shell): Step {
  const { syntax, children } = node;
  const readChildren = (inner: Shell): Step[] =>
    children.flatMap((child) => (isCode(child) ? [readNode(child, inner)] : readSubstitutions(child, inner)));
  switch (syntax.type) {
    case "Command":
      return readCommand(node, shell);
    case "Pipeline":
      return readPipeline(node, shell);
    case "AndOr": {
      const steps = readChildren(shell);
      if (steps.length === 0 || steps.length > MAX_CHAIN) return { type: "opaque", steps, isConditional: true };
      return steps.reduce((left, right, at) => ({ type: syntax.operators[at - 1] ?? "&&", steps: [left, right] }));
    }
    case "Statement":
      return syntax.background ? { type: "opaque", steps: readChildren(shell), isConditional: false } : group(shell);
    case "Redirected":
      return redirect(group(shell), children);
    case "Subshell":
      return group({ ...shell });
    case "Script":
    case "CompoundList":
    case "BraceGroup":
      return group(shell);
    default:
      return { type: "opaque", steps: readChildren(shell), isConditional: syntax.type !== "For" };
  }

  function group(inner: Shell): Step {
    const steps = readChildren(inner);
    return steps.length === 1 && steps[0] ? steps[0] : { type: "list", steps, stopsOnError: inner.errexit };
  }
}

function isCode({ syntax }: ShellNode): boolean {
  return !/^(?:Word|Redirect|Here\w+|Time|Negation|Test[A-Z](?!ommand)\w+)$/.test(syntax.type);
}

function readPipeline({ children }: ShellNode, shell: Shell): Step {
  const steps = children.filter(isCode).map((child) => readNode(child, { ...shell }));
  const stages = steps.map(flattenSteps);
  for (const [index, programs] of stages.slice(0, MAX_CHAIN).entries()) {
    const later = stages.slice(index + 1, index + 20).flat();
    const filters = later.map(({ words }) => words);
    const files = later.flatMap(({ words, redirects }) => (words[0] === "tee" ? [] : redirects));
    for (const program of programs) {
      program.filters = [...(program.filters ?? []), ...filters];
      program.isFiltered ||= files.length > 0 || filters.some(([name]) => name !== "tee" && name !== "cat");
    }
  }
  const pipe: Step = { type: "pipe", steps, failsWithAny: shell.pipefail };
  const isNegated = children.some(({ syntax }) => syntax.type === "Negation");
  return isNegated ? { type: "opaque", steps: [pipe], isConditional: false } : pipe;
}

function readCommand({ children }: ShellNode, shell: Shell): Step {
  const program: Program = { words: [], status: "unknown", redirects: [], isFiltered: false, folder: shell.folder };
  const { words } = program;
  const assigned: string[] = [];
  for (const { syntax } of children) {
    if (syntax.type === "Word") words.push(syntax.value);
    else if (syntax.type === "HereDoc") program.input = syntax.body.text;
    else if (syntax.type === "HereString") program.input = syntax.target?.value;
    else if (syntax.type === "Assignment") {
      const text = syntax.value.type === "Word" ? `${syntax.name}=${syntax.value.value}` : syntax.text;
      (words.length > 0 ? words : assigned).push(text);
    }
  }
  const substitutions = children.flatMap((child) => readSubstitutions(child, shell));
  if (words[0] === "cd" || words[0] === "pushd") shell.folder = joinFolders(shell.folder, words.at(-1));
  if (words[0] === "set") applyOptions(words, shell);
  const body = readInnerScript(program, shell);
  return redirect({ type: "program", program, body, substitutions, assigned }, children);
}

function readSubstitutions(node: ShellNode, shell: Shell): Step[] {
  if (node.syntax.type !== "Script") return node.children.flatMap((child) => readSubstitutions(child, shell));
  const step = readNode(node, { ...shell });
  for (const program of flattenSteps(step)) program.isFiltered = true;
  return [step];
}

function readInnerScript({ words, input }: Program, { folder, depth }: Shell): Step | undefined {
  const start = words.findIndex((word) => /^(?:\S*\/)?(?:ba|z|da)?sh$/.test(word));
  const isLocal = start === 0 || /^(?:env|timeout|time|nohup|sudo|nice|mise|direnv|uv|exec)$/.test(words[0] ?? "");
  if (start < 0 || !isLocal || depth >= MAX_SHELL_DEPTH) return undefined;
  const flag = words.findIndex((word, index) => index > start && /^-[a-z]*c$/.test(word));
  const script = flag < 0 ? (words.length === start + 1 ? input : undefined) : words[flag + 1];
  if (script === undefined) return undefined;
  const shell = { pipefail: false, errexit: false, folder, depth: depth + 1 };
  applyOptions(words.slice(start, flag + 1), shell);
  return readSteps(script, shell);
}

function applyOptions(words: string[], shell: Shell): void {
  for (const [index, word] of words.entries()) {
    if (word === "pipefail") shell.pipefail = !words[index - 1]?.startsWith("+");
    if (/^[-+][a-z]{1,8}$/.test(word) && word.includes("e")) shell.errexit = word.startsWith("-");
  }
}

function redirect(step: Step, nodes: ShellNode[]): Step {
  for (const { syntax } of nodes) {
    if (syntax.type !== "Redirect" || !syntax.target || !/^&?>[>|]?$/.test(syntax.operator)) continue;
    const { descriptor, target } = syntax;
    const isStdout = !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1);
    if (!isStdout || /^\/dev\/(?:std|tty)/.test(target.value)) continue;
    const own = step.type === "program" && !step.body ? [step.program] : flattenSteps(step);
    for (const program of own) {
      program.redirects.push(target.value);
      program.isFiltered = true;
    }
  }
  return step;
}
