import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { unwrapMessage } from "../../src/transcript/envelope.ts";
import { failureInNotice } from "../../src/transcript/failure.ts";
import { openTranscript } from "../../src/transcript/index.ts";
import { root } from "../support/needs.ts";
import { scratch } from "../support/project.ts";
import { ask, finish, give, init, say, session, use } from "./claude-records.ts";
import { jsonl, readSaved } from "./logs.ts";

// Longer than a chunk, so that characters of every width straddle a boundary.
const text = "é€😀\u2028x\r\n".repeat(40_000);
const records = [init, use("a"), give("a", text), say("Done."), finish("Done.")];
const steps = [
  { source: "agent", tool_calls: [{ tool_call_id: "a" }], observation: { results: [{ content: text }] } },
  { source: "agent", message: "Done." },
];
const logs = {
  stream: jsonl(...records),
  "stream as an array": JSON.stringify(records),
  "stream as an indented array": JSON.stringify(records, null, 2),
  "stream through jq": records.map((record) => JSON.stringify(record, null, 2)).join("\n"),
  session: jsonl(...session(...records.slice(1, -1))),
  ATIF: JSON.stringify({ schema_version: "ATIF-v1.8", steps }, null, 2),
  "ATIF with sorted keys": JSON.stringify({ a: text, schema_version: "ATIF-v1.8", steps }),
};
const savers: Record<string, (log: string) => string | Uint8Array> = {
  "with no last newline": (log) => log.trimEnd(),
  "with a BOM and CRLF": (log) => `\uFEFF${log.replaceAll("\n", "\r\n")}`,
  "as UTF-16LE": (log) => Buffer.from(`\uFEFF${log}`, "utf16le"),
  "as UTF-16BE": (log) => Buffer.from(`\uFEFF${log}`, "utf16le").swap16(),
};

for (const [kind, log] of Object.entries(logs)) {
  test.for(Object.entries(savers))(`${kind}, saved %s, reads the same`, ([, save]) => {
    const { shown, finalMessage, gaps } = readSaved({ log: save(log) });
    expect({ whole: shown.map((one) => one === text), finalMessage, gaps }).toEqual({
      whole: [true],
      finalMessage: "Done.",
      gaps: [],
    });
  });
}

test("a log that opens with a huge record, and holds a larger one, is read whole", () => {
  const log = jsonl(...session(ask("p".repeat(1 << 20)), use("a"), give("a", "x".repeat(20 << 20)), say("Done.")));
  expect(readSaved({ log }).shown.map((one) => one.length)).toEqual([20 << 20]);
});

test.for([
  ["an empty file", ""],
  ["prose", "All is well.\n"],
  ["a report", JSON.stringify({ findings: [] })],
  ["an indented report", JSON.stringify({ findings: [{ type: "user", message: {} }] }, null, 2)],
  ["a log quoted in a fence", `I saw:\n\`\`\`\n${logs.session}\`\`\`\n`],
  ["binary data", new Uint8Array([0, 1, 2, 255, 0, 123])],
] as const)("%s is not a transcript", ([, content]) => {
  const dir = scratch({ file: content });
  expect(openTranscript([join(dir, "file"), dir, join(dir, "absent")])).toBeUndefined();
});

test("a one-object envelope gives up its message, cost and failure", () => {
  const wrapped = unwrapMessage(`Update available\n${JSON.stringify(finish("Fine.", { total_cost_usd: 2 }))}`);
  expect(wrapped).toMatchObject({ text: "Fine.", usage: { costUsd: 2 } });
  expect(unwrapMessage(JSON.stringify(finish("Bad", { is_error: true }))).failure?.cause).toBe("api");
  expect(unwrapMessage('{"findings":[]}')).toEqual({ text: '{"findings":[]}' });
});

test.for([
  ["Claude AI usage limit reached|1760000000", "quota"],
  ["Credit balance is too low", "quota"],
  ["You're out of usage credits. /model to switch models.", "quota"],
  ["Your organization is out of usage credits. Contact your admin to add more.", "quota"],
  ["API Error: Server is temporarily limiting requests (not your usage limit) · Rate limited", "rate-limit"],
  ["Temporarily limiting requests per user would mend the flood in src/api.ts.", undefined],
  ["Invalid API key · Please run /login", "auth"],
  ["API Error: 429 Too many requests", "rate-limit"],
  ["Usage limit reached errors are swallowed in src/quota.ts.", undefined],
  ["Invalid API key handling is the only fault that I found.", undefined],
  ["Not logged in users can reach the admin page.", undefined],
])("the final message %j is a failure of kind %s", ([message = "", cause]) => {
  expect(failureInNotice(message)?.cause).toBe(cause);
});

test("a log several times the size of the heap is streamed", async () => {
  const log = join(scratch({ log: jsonl(init) }), "log");
  const megabyte = "x".repeat(1 << 20);
  for (let turn = 0; turn < 150; turn++) appendFileSync(log, jsonl(use(`c${turn}`), give(`c${turn}`, megabyte)));
  appendFileSync(log, jsonl(say("Done."), finish("Done.")));
  const program = `const { readOutput } = await import(process.argv[1]);
    console.log(JSON.stringify(readOutput([process.argv[2]])));`;
  const args = ["--max-old-space-size=48", "--input-type=module", "-e", program];
  const { stdout } = await execa(process.execPath, [...args, join(root, "dist/transcript/output.js"), log]);
  expect(JSON.parse(stdout)).toMatchObject({ toolCalls: 150, finalMessage: "Done." });
});
