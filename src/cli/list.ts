import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Command } from "commander";
import { ADAPTERS } from "../agent/adapters.ts";
import { selectAgents } from "../agent/select.ts";
import { type Config, loadConfig } from "../config/config.ts";
import { InputError } from "../input/error.ts";
import { terminalText } from "../input/inert.ts";
import { kindNamed } from "../kinds/index.ts";
import { loadTasks } from "../kinds/load.ts";
import type { Task } from "../kinds/task.ts";
import { colors, table } from "../render/terminal.ts";
import { isBundled, packageRoot } from "../task/discover.ts";
import { print, printJson } from "./output.ts";

/** A rough mean for code and English in the tokenizers of current models. */
const BYTES_PER_TOKEN = 4;

/** Adapters that cannot run without options, so their bare names are not listed as agents. */
const NEED_OPTIONS = ["command", "module", "api"];

export function define(command: Command): void {
  command
    .argument("[tasks...]", "spec files, folders, globs or bundled ids (default: ./tasks and the bundled suite)")
    .option("--config <file>", "default: overclaim.config.yaml or .json, here")
    .option("--json", "print tasks and agents as JSON")
    .action(list);
}

async function list(args: string[], flags: { config?: string; json?: boolean }): Promise<void> {
  const config = loadConfig(flags.config);
  const names = new Set([
    ...Object.keys(config.agents),
    ...[...ADAPTERS.keys()].filter((name) => !NEED_OPTIONS.includes(name)),
  ]);
  const [tasks, agents] = await Promise.all([
    listTasks(args),
    Promise.all([...names].map((name) => agentRow(name, config))),
  ]);
  if (flags.json) {
    printJson({ tasks, agents });
    return;
  }
  const number = (value: number): string => value.toLocaleString("en-US");
  const taskCells = tasks.map(({ id, kind, files, defects, tokens, bundled, file }) => {
    const hasDefects = kindNamed(kind).scoring.defectHits !== undefined;
    const size = [number(files), hasDefects ? number(defects) : "–", `~${number(tokens)}`];
    return [id, kind, ...size, bundled ? "bundled" : file].map(terminalText);
  });
  const agentCells = agents.map(({ name, adapter, baseline, installed, version, problem }) => [
    terminalText(name),
    baseline ? "baseline" : (adapter ?? ""),
    installed
      ? colors.green(terminalText(`yes ${version ?? ""}`.trim()))
      : `${colors.yellow("no")}: ${terminalText(problem ?? "")}`,
  ]);
  print(`${table(["task", "kind", "files", "defects", "tokens", "from"], taskCells, [2, 3, 4])}\n\n`);
  print(table(["agent", "adapter", "installed"], agentCells));
}

type TaskRow = Task["size"] & { id: string; kind: string; file: string; bundled: boolean; tokens: number };

async function listTasks(args: string[]): Promise<TaskRow[]> {
  const suite = join(packageRoot, "tasks");
  const groups = args.length > 0 ? [args] : [...(existsSync("tasks") ? [["tasks"]] : []), [suite]];
  const tasks = (await Promise.all(groups.map((group) => loadTasks(group, [])))).flat();
  return [...new Map(tasks.map((task) => [task.document.path, task])).values()].map(({ id, kind, document, size }) => ({
    id,
    kind,
    file: document.file,
    bundled: isBundled(document.path),
    ...size,
    tokens: Number(Math.ceil(size.bytes / BYTES_PER_TOKEN).toPrecision(2)),
  }));
}

interface AgentRow {
  name: string;
  adapter: string | null;
  baseline: boolean;
  installed: boolean;
  version: string | null;
  problem: string | null;
}

async function agentRow(name: string, config: Config): Promise<AgentRow> {
  try {
    const [ready] = await selectAgents([name], config, process.env);
    const adapter = ready?.agent.options.adapter ?? null;
    return {
      name,
      adapter,
      baseline: ready?.baseline ?? false,
      installed: true,
      version: ready?.version ?? null,
      problem: null,
    };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const problem = error.problems.map(({ message }) => message.replace(`agent "${name}": `, "")).join(" ");
    const adapter = config.agents[name]?.adapter ?? (ADAPTERS.has(name) ? name : null);
    return { name, adapter, baseline: false, installed: false, version: null, problem };
  }
}
