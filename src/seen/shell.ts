import { parseShell, type ShellNode } from "../input/shell.ts";

/** One program of a pipeline. */
export interface Stage {
  /** Without their quotes, and with nothing expanded. A file given as standard input comes last, like an operand. */
  words: string[];
  /** Its output goes to a file. */
  redirected: boolean;
}

type Step = Stage[] | "(" | ")";

/**
 * The pipelines of a command line in the order written, with "(" and ")" around those of a subshell or a substitution.
 * A `for` loop starts with the stage `for NAME in WORDS`. In a pipeline, a loop or a group is a stage with no words.
 */
export function listPipelines(command: string): Step[] {
  const tree = parseShell(command);
  // No program has an empty name, so the caller takes this for a command that could print anything.
  return tree ? listSteps(tree) : [[{ words: ["", command], redirected: false }]];
}

function listSteps(node: ShellNode): Step[] {
  switch (node.syntax.type) {
    case "Command":
      return [[readStage(node)], ...listInnerSteps(node)];
    case "Pipeline":
      return listPipelineSteps(node);
    case "Subshell":
    case "CommandExpansion":
    case "ProcessSubstitution":
      return ["(", ...listInnerSteps(node), ")"];
    case "For": {
      const [name = "", ...values] = readStage(node).words;
      return [[{ words: ["for", name, "in", ...values], redirected: false }], ...listInnerSteps(node)];
    }
    default:
      return listInnerSteps(node);
  }
}

function listInnerSteps({ children }: ShellNode): Step[] {
  return children.flatMap(listSteps);
}

/** A loop or a group splits a pipeline in two: what feeds its first command, and what filters all that it prints. */
function listPipelineSteps({ children }: ShellNode): Step[] {
  const parts: Step[][] = [];
  let stages: Stage[] = [];
  let substitutions: Step[][] = [];
  for (const child of children) {
    if (child.syntax.type === "Time" || child.syntax.type === "Negation") continue;
    if (child.syntax.type === "Command") {
      stages.push(readStage(child));
      substitutions.push(listInnerSteps(child));
      continue;
    }
    const body = listSteps(child);
    const reader = Array.isArray(body[0]) ? body[0] : undefined;
    if (stages.length > 0) parts.push([[...stages, ...(reader ?? [compoundStage()])]], substitutions.flat());
    parts.push(stages.length > 0 && reader ? body.slice(1) : body);
    stages = [compoundStage()];
    substitutions = [];
  }
  return [...parts.flat(), stages, ...substitutions.flat()];
}

function compoundStage(): Stage {
  return { words: [], redirected: false };
}

function readStage({ children }: ShellNode): Stage {
  const words: string[] = [];
  const inputs: string[] = [];
  let redirected = false;
  for (const { syntax } of children) {
    if (syntax.type === "Word") words.push(syntax.value);
    else if (syntax.type === "Assignment") {
      words.push(syntax.value.type === "Word" ? `${syntax.name}=${syntax.value.value}` : syntax.text);
    } else if (syntax.type === "Redirect" && syntax.target) {
      const { operator, descriptor, target } = syntax;
      const isStdout = !descriptor || (descriptor.type === "FileDescriptor" && descriptor.value === 1);
      if (operator === "<") inputs.push(target.value);
      else if (isStdout && /^&?>[>|]?$/.test(operator)) redirected ||= !/^\/dev\/(?:std|tty)/.test(target.value);
    }
  }
  return { words: [...words, ...inputs], redirected };
}
