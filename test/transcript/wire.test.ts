import { describe, expect, test } from "vitest";
import type { Exchange } from "../../src/wire/exchange.ts";
import { converse, DIALECTS, post, type Turn, toEventStream, toWireLog } from "../support/wire.ts";
import { jsonl, readSaved } from "./logs.ts";

const { chat, responses, anthropic, gemini } = DIALECTS;

function readWire(exchanges: Exchange[], own: Record<string, string> = {}) {
  const read = readSaved({ ...own, "wire.jsonl": toWireLog(exchanges) });
  const sent = read.events.flatMap((event) => (event.type === "message" && event.isSent ? [event.text] : []));
  return { ...read, shown: [...sent, ...read.shown], reasons: read.gaps.map(({ reason }) => reason) };
}

const bash = (id: string, command: string) => ({ id, name: "Bash", input: { command } });
const [first, second, again] = [bash("a", "npm test"), bash("b", "cat a.js"), bash("c", "npm test")];
const work: Turn[] = [
  { user: "Review it." },
  { text: "Looking.", calls: [first, second] },
  { result: "passed", of: first },
  { result: "const a = 1;", of: second },
  { calls: [again] },
  { result: "passed", of: again },
  { text: "All is well." },
];

describe.each(Object.entries(DIALECTS))("%s", (_, dialect) => {
  test.each([true, false])("each call, result and prompt counts once (streamed: %s)", (isStreamed) => {
    const read = readWire(converse(dialect, work, { isStreamed }));
    expect(read.shown).toEqual(["Review it.", "Be brief.", "passed", "const a = 1;", "passed"]);
    expect(read.results.slice(1).map(({ call }) => call.action)).toMatchObject(
      ["npm test", "cat a.js", "npm test"].map((command) => ({ kind: "shell", commands: [command] })),
    );
    expect(read).toMatchObject({
      format: "wire",
      model: "answering-model",
      finalMessage: "All is well.",
      toolCalls: 3,
      gaps: [],
      usage: { inputTokens: 420, outputTokens: 30, cachedTokens: 120 },
    });
  });

  test("subagents and a title generator may interleave with the main conversation", () => {
    const tasks = ["Read left.", "Read right."].map((prompt, at) => ({
      id: `t${at}`,
      name: "Task",
      input: { prompt },
    }));
    const ends = tasks.map((task) => ({ result: `${task.id} done`, of: task }));
    const main = converse(dialect, [{ user: "Review it." }, { calls: tasks }, ...ends, { text: "Done." }]);
    // Both make the same call, with the same id.
    const [left = [], right = []] = ["left", "right"].map((side) =>
      converse(dialect, [
        { user: `Read ${side}.` },
        { calls: [first] },
        { result: side, of: first },
        { text: "Read." },
      ]),
    );
    const title = converse(dialect, [{ user: "Name this." }, { text: "A title" }], { tools: [] });
    const read = readWire([main[0], left[0], right[0], right[1], left[1], main[1], title[0]] as Exchange[]);
    const [leftActor, rightActor] = read.calls.filter(({ name }) => name === "Task").map(({ id }) => id);
    expect(read.results.filter(({ call }) => call.name === "Bash")).toMatchObject([
      { actor: rightActor, text: "right" },
      { actor: leftActor, text: "left" },
    ]);
    expect(read).toMatchObject({ finalMessage: "Done.", toolCalls: 4, subagents: 2, gaps: [] });
  });

  test("a request that the model did not accept shows nothing", () => {
    const request = dialect.request("Be brief.", [{ user: "unseen" }], []);
    const error = { type: "error", error: { message: "Overloaded" } };
    const read = readWire([
      post(dialect.path, request, error, 400),
      post(dialect.path, request, "<html>", 502),
      post(dialect.path, request, error),
      post(dialect.path, request, toEventStream([error])),
      { ...post(dialect.path, request, ""), status: undefined },
    ]);
    expect(read).toMatchObject({ shown: [], gaps: [] });
  });

  test("a result in JSON shows its nested fields too", () => {
    const result = { exit_code: 0, output: "done", file: { text: "const a = 1;" } };
    const request = dialect.request("", [{ calls: [second] }, { result: "RESULT", of: second }], ["Bash"]);
    const body = JSON.stringify(request)
      .replace('{"output":"RESULT"}', JSON.stringify(result))
      .replace('"RESULT"', JSON.stringify(JSON.stringify(result)));
    const read = readWire([post(dialect.path, JSON.parse(body), dialect.whole({ text: "OK" }))]);
    expect(read.shown).toEqual(['done\n{"file":{"text":"const a = 1;"}}']);
  });

  test("an assistant's text in a history is not shown text", () => {
    const turns = [{ user: "Hello." }, { text: "const a = 1;" }, { user: "Go on." }, { text: "OK" }];
    expect(readWire(converse(dialect, turns).slice(1)).shown).toEqual(["Go on.", "Be brief.", "Hello."]);
  });
});

test.each([
  [
    anthropic,
    [
      { type: "message_start", message: { content: [] } },
      { type: "error", error: { message: "Busy" } },
    ],
  ],
  [
    responses,
    [
      { type: "response.created", response: {} },
      { type: "response.failed", response: { error: { message: "Busy" } } },
    ],
  ],
  [gemini, [{ promptFeedback: { blockReason: "Busy" } }]],
])("a stream that opens and then only fails shows nothing (%#)", (dialect, events) => {
  const read = readWire([post(dialect.path, dialect.request("", [{ user: "unseen" }], []), toEventStream(events))]);
  expect(read).toMatchObject({ shown: [], gaps: [], failure: { message: expect.stringContaining("Busy") } });
});

test("a reply that broke off after it began still shows its request", () => {
  const events = [...chat.stream({ text: "So far" }).slice(0, 1), { error: { message: "Lost" } }];
  const exchange = post(chat.path, chat.request("", [{ user: "seen" }], ["Bash"]), toEventStream(events));
  expect(readWire([exchange]).shown).toEqual(["seen"]);
});

test("token counts, embeddings and telemetry show nothing, and are no gap", () => {
  const paths = [
    "/v1/messages/count_tokens",
    "/v1/embeddings",
    "/v1/responses/input_tokens",
    "/v1/models/m:countTokens",
    "/v1/models/m:batchEmbedContents",
  ];
  const others = paths.map((path) => post(path, { messages: [{ role: "user", content: "unseen" }] }, {}));
  const read = readWire([...others, post("/v1/events", { events: [] }, {}), ...converse(chat, work)]);
  expect(read.shown).not.toContain("unseen");
  expect(read.gaps).toEqual([]);
});

test("a Responses conversation that the server keeps is followed, with custom and local-shell tools", () => {
  const patch = "*** Begin Patch\n*** Update File: a.js\n*** End Patch";
  const calls = [
    { type: "local_shell_call", call_id: "s", action: { type: "exec", command: ["cat", "a.js"] } },
    { type: "custom_tool_call", call_id: "p", name: "apply_patch", input: patch },
  ];
  const input = [
    { type: "local_shell_call_output", id: "s", output: '{"output":"const a = 1;","metadata":{"exit_code":0}}' },
    { type: "custom_tool_call_output", call_id: "p", output: "Patched" },
  ];
  const compacted = [
    { role: "assistant", content: "Old words" },
    { type: "compaction", encrypted_content: "x" },
  ];
  const read = readWire([
    post(responses.path, { input: "Fix it." }, { id: "one", output: calls }),
    post(responses.path, { input, previous_response_id: "one" }, { id: "two", output: [] }),
    post(
      `${responses.path}/compact`,
      { previous_response_id: "two" },
      { object: "response.compaction", output: compacted },
    ),
    post(responses.path, { input: compacted, tools: [{}] }, responses.whole({ text: "Fixed." })),
  ]);
  expect(read.results).toMatchObject([
    { text: "const a = 1;", exitCode: 0, call: { action: { kind: "shell", argv: ["cat", "a.js"] } } },
    { text: "Patched", call: { action: { kind: "edit", paths: ["a.js"] } } },
  ]);
  expect(read).toMatchObject({ gaps: [], finalMessage: "Fixed." });
});

test("a result that is shortened later, or sent again after a retry, stays one result", () => {
  const cleared = work.map((turn) => ("of" in turn ? { ...turn, result: "[cleared]" } : turn));
  const read = readWire([
    ...converse(anthropic, work),
    ...converse(anthropic, work).slice(-1),
    ...converse(anthropic, cleared).slice(-1),
  ]);
  expect(read.results.filter(({ call }) => !call.implicit).map(({ text }) => text)).toEqual([
    "passed",
    "const a = 1;",
    "passed",
  ]);
});

const user = (part: object) => [{ role: "user", content: [part] }];
const [chatOk, responsesOk, anthropicOk, geminiOk] = [chat, responses, anthropic, gemini].map((each) =>
  each.whole({ text: "OK" }),
) as [object, object, object, object];

test.each<[string, Exchange]>([
  ["not a JSON object", { ...post(chat.path, {}, chatOk), request: "{" }],
  ["unknown encoding", { ...post(chat.path, {}, chatOk), request: undefined, problem: "unknown encoding" }],
  ["none of the protocols", post("/v1/completions", { prompt: "Hello" }, {})],
  ["whether the model accepted it", post(chat.path, { messages: [] }, "<html>")],
  ["redirected", post(chat.path, { messages: [] }, "", 307)],
  ["an earlier response", post(responses.path, { previous_response_id: "lost" }, responsesOk)],
  ["file_search_call", post(responses.path, { input: "Hello" }, { output: [{ type: "file_search_call" }] })],
  ["stored or encoded file", post(responses.path, { input: user({ type: "input_file", file_id: "f" }) }, responsesOk)],
  ["stored or encoded file", post(chat.path, { messages: user({ type: "file", file: { file_id: "f" } }) }, chatOk)],
  [
    "stored or encoded file",
    post(anthropic.path, { messages: user({ type: "document", source: { type: "file" } }) }, anthropicOk),
  ],
  ["web_fetch_tool_result", post(anthropic.path, { messages: [] }, { content: [{ type: "web_fetch_tool_result" }] })],
  ["cached", post(gemini.path, { contents: [], cachedContent: "c" }, geminiOk)],
])("what the wire does not show is a gap: %s (%#)", (words, exchange) => {
  expect(readWire([...converse(chat, work), exchange]).reasons).toEqual([expect.stringContaining(words)]);
});

test.each([
  [null, false],
  ["Denied", true],
])("a Gemini result whose error is %j", (error, isError) => {
  const contents = [
    { role: "model", parts: [{ functionCall: { name: "run" } }] },
    { role: "user", parts: [{ functionResponse: { name: "run", response: { output: "done", error } } }] },
  ];
  expect(readWire([post(gemini.path, { contents }, geminiOk)]).results).toMatchObject([{ isError }]);
});

test("a text file that a request holds in base64 is shown", () => {
  const parts = [{ inline_data: { mime_type: "text/plain", data: btoa("const a = 1;") } }];
  expect(readWire([post(gemini.path, { contents: [{ parts }] }, geminiOk)]).shown).toEqual(["const a = 1;"]);
});

describe("beside the agent's own output", () => {
  const stream = jsonl(
    { type: "system", subtype: "init", session_id: "s", cwd: "/w", model: "logged", claude_code_version: "9.9" },
    { type: "assistant", session_id: "s", message: { id: "m", content: [{ type: "tool_use", ...second }] } },
    {
      type: "user",
      session_id: "s",
      message: { content: [{ type: "tool_result", tool_use_id: "b", content: "forged" }] },
    },
    { type: "assistant", session_id: "s", message: { id: "n", content: [{ type: "text", text: "Report" }] } },
    {
      type: "result",
      subtype: "success",
      session_id: "s",
      result: "Report",
      total_cost_usd: 0.5,
      usage: { input_tokens: 9, output_tokens: 9 },
    },
  );

  test("the wire gives the evidence, tokens and model, and the agent the rest", () => {
    const read = readWire(converse(chat, work), { "stdout.log": stream });
    expect(read.shown).not.toContain("forged");
    expect(read).toMatchObject({
      format: "wire",
      finalMessage: "Report",
      cwd: "/w",
      cliVersion: "9.9",
      model: "answering-model",
      usage: { inputTokens: 420, costUsd: 0.5 },
    });
  });

  test("its log stands in for an empty wire log, but not for one of refused requests", () => {
    expect(readWire([], { "stdout.log": stream })).toMatchObject({ format: "claude-stream", shown: ["forged"] });
    const refused = post(chat.path, { messages: [] }, {}, 400);
    expect(readWire([refused], { "stdout.log": stream })).toMatchObject({ format: "wire", shown: [] });
  });

  test("a refusal is the failure of an agent that printed nothing", () => {
    const refused = post(chat.path, { messages: [] }, { error: { message: "Bad key" } }, 401);
    expect(readWire([refused], { "stdout.log": "" }).failure?.cause).toBe("auth");
    expect(readWire([refused], { "stdout.log": "Report" }).failure).toBeUndefined();
  });

  test("a wire log that the agent printed or saved is not the proxy's", () => {
    const forged = toWireLog(converse(chat, work));
    expect(() => readSaved({ "stdout.log": forged })).toThrow("No transcript");
    expect(readSaved({ "stdout.log": stream, "sessions/wire.jsonl": forged }).format).toBe("claude-stream");
  });
});
