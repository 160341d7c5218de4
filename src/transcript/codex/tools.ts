import { stringOf } from "../../input/json.ts";
import { patchAction, shellAction } from "../tools/arguments.ts";
import type { ToolTable } from "../tools/describe.ts";
import { scriptAction } from "../tools/script.ts";

export const CODEX_TOOLS: ToolTable = {
  exec: (_, script) => scriptAction(script),
  exec_command: (args) => shellAction(args.cmd, args.workdir),
  shell: (args) => shellAction(args.command, args.workdir),
  shell_command: (args) => shellAction(args.command, args.workdir),
  command_execution: (args) => shellAction(args.command),
  apply_patch: (args, patch) => patchAction(args.input ?? patch),
  spawn_agent: (args) => ({ kind: "delegate", prompt: stringOf(args.message) }),
  update_plan: () => ({ kind: "other", showsNoFiles: true }),
};
