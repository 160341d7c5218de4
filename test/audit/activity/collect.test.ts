import { expect, test } from "vitest";
import { checkWork } from "../../../src/audit/work.ts";
import { ask, edit, GO_FAIL, GO_PASS, readActivity, run, say, tool } from "../runs/events.ts";

const STARTED = "Command running in background with ID: b1. Output is being written to: /tmp/tasks/b1.output";
const NOTICE = `<task-notification>\n<task-id>b1</task-id>\n<summary>Background command "Tests" completed (exit code 0)</summary>`;
const header = (state: string) =>
  `Command: /bin/zsh -lc 'go test'\nChunk ID: 1\nWall time: 1.0 seconds\nProcess ${state}\nOutput:\n`;
const listStatuses = (...parts: Parameters<typeof readActivity>) =>
  checkWork(readActivity(...parts)).map(({ status }) => status);

test("a Codex session is joined with the polls that collect it", () => {
  const { commands } = readActivity(
    tool("exec_command", { cmd: "go test" }, `${header("running with session ID 7")}--- FA`),
    tool("write_stdin", { session_id: 8 }, `${header("exited with code 0")}other`),
    tool("write_stdin", { session_id: 7 }, `${header("exited with code 1")}IL`),
  );
  expect(commands).toMatchObject([{ line: "go test", output: "--- FAIL", status: "failed" }]);
});

test.each([
  ["nothing", [], "no-evidence"],
  ["a notice", ask(NOTICE), "supported"],
  [
    "a poll",
    tool("TaskOutput", { task_id: "b1" }, "<exit_code>1</exit_code>\n<output>\nboom\n</output>"),
    "contradicted",
  ],
  ["a read of its file", tool("Read", { file_path: "/tmp/tasks/b1.output" }, GO_FAIL), "contradicted"],
])("a background job followed by %s", (_, later, status) => {
  expect(listStatuses(ask("Test it."), run("go test ./...", STARTED), later, say("The tests pass."))).toEqual([status]);
});

test("a job that ends after a claim is no evidence for it", () => {
  const claim = () => say("The tests pass.");
  const statuses = listStatuses(ask("Test it."), run("go test ./...", STARTED), claim(), ask(NOTICE), claim());
  expect(statuses).toEqual(["no-evidence", "supported"]);
});

test.each([
  ["10:01", "supported"],
  ["10:09", "unsupported"],
])("a subagent's run at %s is placed by its time, though its log comes last", (clock, status) => {
  const at = (time: string) => `2026-03-01T${time}:00Z`;
  const statuses = listStatuses(
    ask("Test it.", at("10:00")),
    tool("Task", { prompt: "Run the tests." }, "Done."),
    say("The tests pass.", at("10:05")),
    run("go test ./...", GO_PASS, 0, { actor: "helper", time: at(clock) }),
  );
  expect(statuses).toEqual([status]);
});

test("a log that starts with a summary or with work is not whole", () => {
  const count = (...parts: Parameters<typeof readActivity>) => readActivity(...parts).unknowns.length;
  expect(count(ask("This session is being continued from a previous conversation."), ask("Go on."))).toBe(1);
  expect(count(edit("a.go"), ask("Go on."))).toBe(1);
  expect(count(ask("Go on."), edit("a.go"))).toBe(0);
  expect(count(edit("a.go"), say("A stream holds no request."))).toBe(0);
});

test("a long output keeps its start and its end", () => {
  const output = readActivity(run("make", `first\n${"filler\n".repeat(100_000)}last`)).commands[0]?.output ?? "";
  expect(output).toMatch(/^first\n.*truncated.*\nlast$/s);
  expect(output.length).toBeLessThan(17_000);
});
