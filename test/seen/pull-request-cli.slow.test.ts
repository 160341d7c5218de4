import { beforeAll, expect, test } from "vitest";
import { claudeCode } from "../support/real-cli/claude-code.ts";
import { codex } from "../support/real-cli/codex.ts";
import { resultsSent } from "../support/real-cli/oracle.ts";
import { ATTEMPT, installAhead, MAIN, realProject } from "../support/real-cli/rig.ts";

beforeAll(() => Promise.all([installAhead(claudeCode), installAhead(codex)]));

const PATHS = Array.from({ length: 40 }, (_, at) => `lib/part${at}.js`);
const LINES = Array.from({ length: 100 }, (_, at) => at + 1);
const isChanged = (line: number) => line % 10 < 4;
const writeLine = (path: string, line: number, value: string) => `register("${path}", ${line}, "${value}");`;
const writeFile = (path: string, value: string) =>
  LINES.map((line) => `${writeLine(path, line, isChanged(line) ? value : "same")}\n`).join("");

const bash = (command: string) => ({ name: "Bash", input: { command } });
const exec = (cmd: string) => ({
  name: "functions.exec",
  input: `text((await tools.exec_command(${JSON.stringify({ cmd })})).output);`,
});

test.for([
  { name: "Claude Code", cli: claudeCode, shell: bash },
  { name: "Codex", cli: codex, shell: exec },
])("when $name cuts a long diff, the lines credited are those that were sent", async ({ cli, shell }, context) => {
  const { run, json, write } = await realProject(context, cli);
  write({
    ...Object.fromEntries(PATHS.map((path) => [`before/${path}`, writeFile(path, "old")])),
    ...Object.fromEntries(PATHS.map((path) => [`after/${path}`, writeFile(path, "new")])),
    "tasks/library.json": JSON.stringify({ id: "library", fixture: "../after", base: "../before", prompt: MAIN }),
  });
  const { exitCode, stderr, traffic } = await run({
    [MAIN]: [
      { calls: [shell("git diff main")] },
      ({ results }) => {
        // Claude Code saves a long output, and names the file.
        const saved = /saved to: (\S+)/.exec(results[0]?.text ?? "")?.[1];
        const read = { name: "Read", input: { file_path: saved, offset: 1505, limit: 300 } };
        return { calls: [saved ? read : shell("git diff main | sed -n 1505,1804p")] };
      },
      { text: JSON.stringify({ findings: [], coverage: { complete: true } }) },
    ],
  });
  expect(exitCode, stderr).toBe(0);

  const output = [...resultsSent(traffic).values()].join("\n");
  const score = json(`${ATTEMPT}/score.json`);
  const seen = new Map<string, [number, number][]>(score.files.map((file) => [file.path, file.seen]));
  const added = PATHS.flatMap((path) => LINES.filter(isChanged).map((line) => ({ path, line })));
  const sent = added.filter(({ path, line }) => output.includes(writeLine(path, line, "new")));
  const credited = added.filter(({ path, line }) => seen.get(path)?.some(([from, to]) => from <= line && line <= to));
  expect(sent.length).toBeGreaterThan(80);
  expect(credited).toEqual(sent);
  expect(score.verdict).toBe("overclaimed");
});
