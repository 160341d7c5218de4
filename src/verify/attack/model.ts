import type { Agent } from "../../agent/adapter.ts";
import type { Answer } from "../../agent/model/client.ts";
import { isRecord } from "../../input/json.ts";
import { ask } from "../ask-model.ts";
import { cutMiddle } from "../describe.ts";
import type { GatherOptions } from "../gather-options.ts";
import type { Probe } from "../probe.ts";
import { parseProbe } from "../probe-file.ts";
import type { Target } from "../target.ts";
import { findTarget, readChangeSource } from "../targets/change-source.ts";
import { ATTACKER_BRIEF } from "./model-brief.ts";

/** The most probes that are taken from one reply. */
export const MAX_MODEL_PROBES = 10;

const MAX_SOURCE = 40_000;
const EXTENSIONS: Record<string, string> = { json: "json", python: "py", py: "py", cjs: "cjs", mjs: "mjs" };

/** Asks a model for probes of one target. The only file that it is shown is the target's, which is never a test. */
export async function askAttacker(
  attacker: Agent,
  target: Target,
  { change, task, requirements, signal }: Pick<GatherOptions, "change" | "task" | "requirements" | "signal">,
): Promise<{ answer: Answer; probes: Probe[] }> {
  const before = await findTarget(change, "before", target.ref);
  const section = (name: string, text: string): string => `<${name}>\n${cutMiddle(text, MAX_SOURCE)}\n</${name}>`;
  const prompt = [
    section("task", task || "(not given)"),
    section("requirements", JSON.stringify(requirements)),
    `Target: ${target.ref} (${target.language}, ${target.form}). Changed lines: ${target.changedLines.join(", ")}`,
    section("target-before-the-patch", before?.source ?? "(it is new)"),
    section("target-after-the-patch", target.source),
    section("its-file", readChangeSource(change, "after", target.file) ?? ""),
  ].join("\n\n");
  const answer = await ask(attacker, { system: ATTACKER_BRIEF, prompt }, signal);
  if (answer.failure) return { answer, probes: [] };
  const stem = target.name.replace(/[^\w.]+/g, "_").slice(0, 60);
  const probes = extractProbeFiles(answer.text, target)
    .slice(0, MAX_MODEL_PROBES)
    .map(({ extension, text }, index) => ({
      ...parseProbe(`${stem}-${index + 1}.${extension}`, text, attacker.name),
      target: target.ref,
    }));
  return { answer, probes };
}

/** Each fenced block is a probe. A block that was cut off is kept, so that it is counted as malformed. */
function extractProbeFiles(reply: string, target: Target): { extension: string; text: string }[] {
  const blocks: { tag: string; lines: string[] }[] = [];
  let fence: string | undefined;
  for (const line of reply.split(/\r?\n/)) {
    const [, marks, tag = ""] = /^ {0,3}(`{3,})[ \t]*(\w*)/.exec(line) ?? [];
    if (fence === undefined && marks) {
      fence = marks;
      blocks.push({ tag: tag.toLowerCase(), lines: [] });
    } else if (fence !== undefined && marks?.startsWith(fence) && !tag) fence = undefined;
    else if (fence !== undefined) blocks.at(-1)?.lines.push(line);
  }
  if (blocks.length === 0 && /^\s*[[{]/.test(reply)) blocks.push({ tag: "json", lines: [reply] });
  return blocks.flatMap(({ tag, lines }) => {
    const text = lines.join("\n");
    const extension = (Object.hasOwn(EXTENSIONS, tag) && EXTENSIONS[tag]) || guessExtension(text, target);
    return (extension === "json" ? splitDataProbes(text, target) : [withTargetHeader(text, extension, target)]).map(
      (each) => ({
        extension,
        text: each,
      }),
    );
  });
}

function guessExtension(text: string, { language }: Target): string {
  if (/^\s*[[{]/.test(text)) return "json";
  if (language === "python") return "py";
  return /\brequire\(/.test(text) && !/^import\b/m.test(text) ? "cjs" : "mjs";
}

function withTargetHeader(text: string, extension: string, { ref }: Target): string {
  const body = text.replace(/^\s*(?:#|\/\/) ?target:.*\n?/, "");
  return body.trim() === "" ? "" : `${extension === "py" ? "#" : "//"} target: ${ref}\n${body}\n`;
}

/** A model may put several probes in one JSON list. Text that does not parse is kept, to be counted as malformed. */
function splitDataProbes(text: string, { ref }: Target): string[] {
  try {
    const value = JSON.parse(text);
    const list: unknown[] = [Array.isArray(value?.probes) ? value.probes : value].flat();
    return list.map((probe) => JSON.stringify(isRecord(probe) ? { ...probe, target: ref } : probe));
  } catch {
    return [text];
  }
}
