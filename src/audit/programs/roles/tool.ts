import type { Role } from "../types.ts";
import { hasFlag, isListed, listTargets, parseArguments } from "./arguments.ts";
import type { Tool } from "./tools.ts";

export function describeTool(name: string, tool: Tool, words: string[]): Role {
  const { purpose, implies, aspect, alwaysSucceeds } = tool;
  const parsed = parseArguments(words, tool);
  const role: Role = { purposes: [], isOpaque: false, subset: [], tool: name };
  // `go install example.com/tool@latest` builds someone else's code.
  const isDownload = name === "go install" && parsed.operands.some((operand) => operand.includes("@"));
  if (isDownload || hasFlag(parsed, tool.idle)) return role;
  const targets = listTargets(parsed.operands.filter((operand) => !isListed(tool.modes, operand)));
  const matchesNoTest = parsed.flags.get("-run") === "^$";
  if (matchesNoTest || hasFlag(parsed, tool.compiles)) return { ...role, purposes: ["build"], subset: targets };
  const rewrites = hasFlag(parsed, tool.writes) || (tool.checks !== undefined && !hasFlag(parsed, tool.checks));
  const subset = [...targets, ...parsed.filters];
  return rewrites
    ? { ...role, subset, aspect }
    : { ...role, purposes: [purpose], subset, implies, aspect, alwaysSucceeds };
}
