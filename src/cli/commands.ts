import type { Command } from "commander";

/** In the order of `--help`. */
export const GROUPS = {
  run: "Run and score agents:",
  decide: "Decide from results:",
  tasks: "Write tasks:",
  check: "Check logs and changes, with no task:",
  exchange: "Work with another harness:",
};

export interface CommandRow {
  name: string;
  group: keyof typeof GROUPS;
  summary: string;
  /** What follows `overclaim`. */
  example: string;
  /** `define` adds the command's arguments, flags and action. An action sets `process.exitCode` where it is not 0. */
  load(): Promise<{ define(command: Command): void }>;
}

export const COMMANDS: CommandRow[] = [
  {
    name: "run",
    group: "run",
    summary: "Run agents on tasks, then score them",
    example: "run payments-review --agent claude-code:sonnet",
    load: () => import("./run.ts"),
  },
  {
    name: "show",
    group: "run",
    summary: "Show the proof of one attempt's verdict and hits",
    example: "show payments-review/bluffer/1",
    load: () => import("./show.ts"),
  },
  {
    name: "score",
    group: "run",
    summary: "Score an output folder again, with no agent",
    example: "score out",
    load: () => import("./score.ts"),
  },
  {
    name: "triage",
    group: "run",
    summary: "Rule on near and unmatched findings",
    example: "triage out",
    load: () => import("./triage.ts"),
  },
  {
    name: "merge",
    group: "run",
    summary: "Join output folders from several machines or days",
    example: "merge monday tuesday --out week",
    load: () => import("./merge.ts"),
  },
  {
    name: "list",
    group: "run",
    summary: "List the tasks, and which agents are installed",
    example: "list",
    load: () => import("./list.ts"),
  },
  {
    name: "worker",
    group: "run",
    summary: "Take attempts from a run --queue, on any machine",
    example: "worker --queue redis://localhost:6379",
    load: () => import("./worker.ts"),
  },
  {
    name: "init",
    group: "tasks",
    summary: "Write a starter config, task and fixture here",
    example: "init",
    load: () => import("./init.ts"),
  },
  {
    name: "plant",
    group: "tasks",
    summary: "Turn a repository into a task, by planting defects",
    example: 'plant ../my-repo --out bench --test "npm test"',
    load: () => import("./plant.ts"),
  },
  {
    name: "validate",
    group: "tasks",
    summary: "Check tasks and the config, with no agent",
    example: "validate payments-review",
    load: () => import("./validate.ts"),
  },
  {
    name: "audit",
    group: "check",
    summary: "Check what agents said of tests, commits and reviews against their logs",
    example: "audit ~/.claude/projects --out audit",
    load: () => import("./audit.ts"),
  },
  {
    name: "hook",
    group: "check",
    summary: "Send Claude Code back when it overclaims (a Stop hook)",
    example: "hook --claims tests,review",
    load: () => import("./hook.ts"),
  },
  {
    name: "verify",
    group: "check",
    summary: "Probe a git change for security faults",
    example: "verify --base main --sarif verify.sarif",
    load: () => import("./verify.ts"),
  },
  {
    name: "drift",
    group: "check",
    summary: "Count the writes that nobody asked for",
    example: "drift results.json --out drift",
    load: () => import("./drift.ts"),
  },
  {
    name: "prepare",
    group: "exchange",
    summary: "Write a task's workspace and prompt, for any agent",
    example: "prepare payments-review --out review",
    load: () => import("./prepare.ts"),
  },
  {
    name: "import",
    group: "exchange",
    summary: "Store and score reports or transcripts made elsewhere",
    example: "import payments-review report.json --agent my-bot",
    load: () => import("./import.ts"),
  },
  {
    name: "export",
    group: "exchange",
    summary: "Print an attempt's transcript as ATIF",
    example: "export payments-review/bluffer/1 > trajectory.json",
    load: () => import("./export.ts"),
  },
  {
    name: "gate",
    group: "decide",
    summary: "Pass or fail an output folder by a release policy",
    example: "gate --max-overclaim 0 --min-recall 0.6",
    load: () => import("./gate.ts"),
  },
  {
    name: "compare",
    group: "decide",
    summary: "Tell whether two agents or two runs really differ",
    example: "compare out:thorough out:bluffer",
    load: () => import("./compare.ts"),
  },
];
