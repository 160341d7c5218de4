import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { findTranscripts } from "../../src/transcript/discover.ts";
import { needProgram } from "../support/needs.ts";
import { scratch } from "../support/project.ts";
import { jsonl, readLogs, readSaved } from "./logs.ts";

const say = (role: string, text: string) => ({ type: "message", role, content: [{ text }] });
const turn = (name: string, output = `${name} ran`) => [
  say("user", `Do ${name}.`),
  { type: "function_call", name: "exec_command", call_id: name, arguments: JSON.stringify({ cmd: name }) },
  { type: "function_call_output", call_id: name, output },
  say("assistant", `Did ${name}.`),
];
function rollout(id: string, items: unknown[], base?: [string, number], more = {}): string {
  const history_base = base && { thread_id: base[0], end_ordinal_exclusive: base[1] };
  const records = [
    { type: "session_meta", payload: { id, history_base, ...more } },
    ...items.map((payload) => ({ type: "response_item", payload })),
  ];
  return jsonl(...records.map((record, index) => ({ ordinal: (base?.[1] ?? 0) + index, ...record })));
}
const listCommands = ({ results }: ReturnType<typeof readLogs>) =>
  results.filter(({ call }) => !call.implicit).map(({ id }) => id);

describe("a fork that points to its history", () => {
  const fork = "sessions/2026/05/03/rollout-c.jsonl";
  const files = {
    "archived_sessions/rollout-a.jsonl": rollout("a", [...turn("one"), ...turn("later")]),
    "sessions/2026/05/02/rollout-b.jsonl": rollout("b", turn("two"), ["a", 5]),
    [fork]: rollout("c", turn("three"), ["b", 10]),
  };

  it("has the evidence up to each fork, and only its own messages", () => {
    const log = readSaved(files, [fork]);
    expect(listCommands(log)).toEqual(["one", "two", "three"]);
    expect(log.events.filter(({ type }) => type === "message")).toMatchObject([
      { text: "Do three.", turn: 1 },
      { text: "Did three." },
    ]);
    expect(log.gaps).toEqual([]);
    expect(findTranscripts([scratch(files)]).transcripts).toHaveLength(3);
  });

  it("has a gap when the history is missing or points back to it", () => {
    expect(readSaved({ [fork]: files[fork] }).gaps[0]?.reason).toMatch(/is a fork.*rollout-<time>-b\.jsonl/);
    const loop = {
      "rollout-a.jsonl": rollout("a", turn("one"), ["b", 5]),
      "rollout-b.jsonl": rollout("b", [], ["a", 5]),
    };
    expect(readSaved(loop, ["rollout-a.jsonl"]).gaps).toHaveLength(1);
  });
});

describe("compressed rollouts", () => {
  function compress(files: Record<string, string>, ...flags: string[]): string {
    const cwd = scratch(files);
    execFileSync("zstd", ["-q", ...flags, ...Object.keys(files)], { cwd });
    return cwd;
  }
  const names = Array.from({ length: 2500 }, (_, index) => `n${index}`);
  const long = rollout(
    "a",
    names.flatMap((name, index) => turn(name, `é ${Math.sin(index)} ${Math.cos(index)}`.repeat(3))),
  );

  it("give the events of the plain file, and count once beside it", (context) => {
    needProgram(context, "zstd");
    const dir = compress({ "rollout-a.jsonl": long }, "--fast=50");
    expect(readLogs([join(dir, "rollout-a.jsonl.zst")]).shown).toEqual(readLogs([join(dir, "rollout-a.jsonl")]).shown);
    expect(findTranscripts([dir]).transcripts).toHaveLength(1);
  });

  it("are found as a subagent and as the history of a fork", (context) => {
    needProgram(context, "zstd");
    const spawn = [
      { type: "function_call", name: "spawn_agent", call_id: "s", arguments: "{}" },
      { type: "function_call_output", call_id: "s", output: '{"agent_id":"kid"}' },
      say("assistant", "Done."),
    ];
    const dir = compress(
      {
        "rollout-a.jsonl": rollout("a", turn("one")),
        "rollout-b.jsonl": rollout("b", spawn, ["a", 5]),
        "rollout-kid.jsonl": rollout("kid", turn("two"), undefined, { parent_thread_id: "b" }),
      },
      "--rm",
    );
    const log = readLogs([join(dir, "rollout-b.jsonl.zst")]);
    expect([listCommands(log), log.gaps]).toEqual([["one", "s", "two"], []]);
  });

  it("have a gap when cut off, and are passed over when nothing is left", (context) => {
    needProgram(context, "zstd");
    const dir = compress({ "rollout-a.jsonl": long }, "--rm");
    const path = join(dir, "rollout-a.jsonl.zst");
    writeFileSync(path, readFileSync(path).subarray(0, -50));
    expect(readLogs([path]).gaps[0]?.reason).toContain("cut off or damaged");
    writeFileSync(path, readFileSync(path).subarray(0, 50));
    expect(findTranscripts([dir])).toMatchObject({ transcripts: [], passedOver: [path] });
  });
});
