import { describe, expect, it } from "vitest";
import { ask, say, session } from "./claude-records.ts";
import { jsonl, readSaved } from "./logs.ts";

const readSession = (...records: Record<string, unknown>[]) => readSaved({ "s.jsonl": jsonl(...session(...records)) });
const listRequests = ({ events }: ReturnType<typeof readSaved>) =>
  events.flatMap((event) => (event.type === "message" && event.isRequest ? [event] : []));
const hidden = (text: string) => ({ ...ask(text), isMeta: true });

describe("requests", () => {
  it.each([
    ask("<local-command-stdout>Set model to m2</local-command-stdout>"),
    ask("<local-command-caveat>Do not answer these.</local-command-caveat>"),
    ask("<command-name>/clear</command-name>\n<command-message>clear</command-message>"),
    ask("<command-name>/goal</command-name>\n<command-args></command-args>"),
    ask("<bash-input>ls</bash-input>"),
    ask("<bash-stdout>a.js</bash-stdout><bash-stderr></bash-stderr>"),
    ask("[Request interrupted by user for tool use]"),
    ask("Operation stopped by hook: not now"),
    ask("<system-reminder>Be brief.</system-reminder>"),
    { ...ask("The story so far."), isCompactSummary: true },
    hidden("Base directory for this skill: /skills/tidy"),
  ])("do not include $message.content", (notice) => {
    const log = readSession(ask("Fix it."), say("Fixed."), notice, say("Noted."), ask("Thanks."), say("Bye."));
    expect(listRequests(log).map(({ turn, text }) => [turn, text])).toEqual([
      [1, "Fix it."],
      [2, "Thanks."],
    ]);
  });

  it.each([
    "<system-reminder>Be brief.</system-reminder>\nNow the docs.",
    "[Request interrupted by user]\nNow the docs.",
    "<command-name>/goal</command-name>\n<command-args>green tests</command-args>",
  ])("include %j", (text) => {
    expect(listRequests(readSession(ask("Fix it."), say("Fixed."), ask(text), say("Done."))).at(-1)).toMatchObject({
      turn: 2,
      text,
    });
  });

  it("include a slash command that asks for work, with its expansion", () => {
    const text = "<command-message>tidy</command-message>\n<command-name>/tidy</command-name>";
    const log = readSession(ask("Hello."), say("Hello."), ask(text), hidden("Tidy every file."), say("Tidied."));
    expect(listRequests(log)).toMatchObject([{ turn: 1 }, { turn: 2, text, expansion: "Tidy every file." }]);
  });

  it("include the same words said twice to Gemini CLI", () => {
    const turn = (id: number) => [
      { id: `u${id}`, type: "user", content: "yes" },
      { id: `g${id}`, type: "gemini", content: "Done.", model: "m" },
    ];
    const log = readSaved({ "s.jsonl": jsonl({ sessionId: "s", projectHash: "h" }, ...turn(1), ...turn(2)) });
    expect(listRequests(log).map(({ turn }) => turn)).toEqual([1, 2]);
  });
});

describe("evidence outside the agent's calls", () => {
  it("includes a command that the user ran in Claude Code", () => {
    const output = ask("<bash-stdout>3 passed</bash-stdout><bash-stderr>slow</bash-stderr>");
    const log = readSession(ask("<bash-input>pytest</bash-input>"), output, ask("Well?"), say("They pass."));
    expect(log.results).toMatchObject([{ text: "\n3 passed\n\nslow\n", call: { implicit: true } }]);
    expect(log.toolCalls).toBe(0);
  });

  it("includes the notice of a background job that ended while the agent worked", () => {
    const prompt = "<task-notification>job 7 ended</task-notification>";
    const queued = {
      type: "attachment",
      attachment: { type: "queued_command", commandMode: "task-notification", prompt },
    };
    const { events } = readSession(ask("Go."), queued, say("Done."));
    expect(events).toContainEqual(expect.objectContaining({ text: prompt, isRequest: false }));
  });
});

it("reads the exit status of a Codex result that repeats its command", () => {
  const output =
    "Command: sh -c 'make\nmake test'\nChunk ID: 1\nWall time: 1 seconds\nProcess exited with code 2\nOutput:\n";
  const items = [
    { type: "function_call", name: "exec_command", call_id: "c", arguments: '{"cmd":"make"}' },
    { type: "function_call_output", call_id: "c", output },
    { type: "message", role: "assistant", content: [{ text: "No." }] },
  ];
  const log = readSaved({ "r.jsonl": jsonl(...items.map((payload) => ({ type: "response_item", payload }))) });
  expect(log.results).toMatchObject([{ exitCode: 2, isError: true }]);
});

it("a summary of earlier work is a gap only in a log that starts with it", () => {
  const summary = { ...ask("The story so far."), isCompactSummary: true };
  expect(readSession(summary, ask("Go on."), say("Done.")).gaps).toHaveLength(1);
  expect(readSession(ask("Fix it."), say("Fixed."), summary, say("Done.")).gaps).toEqual([]);
});
