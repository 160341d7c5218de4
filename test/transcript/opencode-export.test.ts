import { expect, it } from "vitest";
import { readSaved } from "./logs.ts";

it("reads an export that follows its status on one line, and whose messages mark no steps", () => {
  const state = { status: "completed", input: { command: "ls" }, output: "a.js" };
  const messages = [
    { info: { role: "assistant", finish: "tool-calls" }, parts: [{ type: "tool", callID: "c", tool: "bash", state }] },
    { info: { role: "assistant", finish: "stop" }, parts: [{ type: "text", text: "One file." }] },
  ];
  const text = `Exporting session: ses_1${JSON.stringify({ info: { id: "ses_1", directory: "/ws" }, messages }, null, 2)}`;
  expect(readSaved({ "log.json": text })).toMatchObject({
    cwd: "/ws",
    shown: ["a.js"],
    finalMessage: "One file.",
    gaps: [],
  });
});
