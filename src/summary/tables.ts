// attempts.csv, defects.csv and findings.csv. Rows are written as attempts are scored, so none is kept in memory.
import { join } from "node:path";
import { tryOrUndefined } from "../input/error.ts";
import { csvLine } from "../input/inert.ts";
import { kindNamed, kinds } from "../kinds/index.ts";
import type { Score, ScoredAttempt } from "../kinds/score.ts";
import { type AttemptRows, type KindTables, TABLE_NAMES, type TableName, type TableRow } from "../kinds/tables.ts";
import type { Blobs } from "../store/blobs.ts";
import type { RunFile } from "../store/run-file.ts";
import { openStreamedFile, type StreamedFile } from "../store/streamed-file.ts";

const FIRST_COLUMNS = ["task", "agent", "trial", "arm", "status"];
const GENERAL_COLUMNS: Record<TableName, string[]> = {
  attempts: ["kind", "problem", "model", "baseline", "seed", "usd", "inputTokens", "outputTokens", "seconds", "sawKey"],
  defects: [],
  findings: [],
};

export interface Tables extends Omit<StreamedFile, "write"> {
  add(attempt: ScoredAttempt): void;
}

export function openTables(out: string, run: RunFile, blobs: Blobs): Tables {
  const tables = TABLE_NAMES.map((name) => {
    const [columns, file] = [listColumns(name), openStreamedFile(join(out, `${name}.csv`))];
    file.write(csvLine(columns));
    return { name, columns, file };
  });
  const baselines = new Set(run.agents.filter(({ baseline }) => baseline).map(({ name }) => name));
  const listKindRows = openKindTables(run, blobs);
  return {
    add({ slot: { task, agent, trial, arm }, kind, score, record }) {
      const first = { task, agent, trial, arm, status: score?.status ?? "pending" };
      const { attempt, defects = [], findings = [] }: Partial<AttemptRows> = (score && listKindRows(score)) ?? {};
      const general = { kind, baseline: baselines.has(agent), seed: record?.seed, ...(score && describeScore(score)) };
      const rows: Record<TableName, TableRow[]> = { attempts: [{ ...attempt, ...general }], defects, findings };
      for (const { name, columns, file } of tables) {
        const whole = rows[name].map((row): TableRow => ({ ...row, ...first }));
        file.write(whole.map((row) => csvLine(columns.map((column) => row[column]))).join(""));
      }
    },
    commit() {
      for (const { file } of tables) file.commit();
    },
    close() {
      for (const { file } of tables) file.close();
    },
  };
}

/** The columns of every kind, so that the header is the same whichever tasks were run. */
function listColumns(name: TableName): string[] {
  const ofKinds = kinds.flatMap(({ tables }) => tables?.columns[name] ?? []);
  return [...new Set([...FIRST_COLUMNS, ...GENERAL_COLUMNS[name], ...ofKinds])];
}

function describeScore({ problem, model, cost, sawKey }: Score): TableRow {
  return { problem, model, ...cost, sawKey };
}

/** Attempts come task by task, so only the latest task's key is kept. */
function openKindTables(run: RunFile, blobs: Blobs): (score: Score) => AttemptRows | undefined {
  let latest: { task: string; opened?: ReturnType<KindTables["open"]> } | undefined;
  return (score) => {
    if (latest?.task !== score.task) {
      const task = run.tasks.find(({ id }) => id === score.task);
      const key = task && tryOrUndefined(() => blobs.getJson(task.key));
      latest = { task: score.task, opened: kindNamed(score.kind).tables?.open(key) };
    }
    return latest.opened?.listRows(score);
  };
}
