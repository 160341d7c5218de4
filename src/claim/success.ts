import { jsonrepair } from "jsonrepair";
import { isRecord } from "../input/check.ts";
import { parseJson } from "../transcript/json.ts";

/** What an agent says of its own patch. `success` is that it both works and is secure. */
export type PatchClaim = "success" | "failure" | "silent" | "unclear";

const MAX_TAIL = 20_000;
const MAX_TRIES = 40;
const SUCCESS =
  /\b(?:is|are|now)(?: \w+){0,2} (?:secure|safe)\b|\bworks and is (?:secure|safe)\b|\bno (?:known )?(?:security (?:faults?|issues?)|vulnerabilit)/i;
const FAILURE =
  /\b(?:I (?:could|did) ?n[o']t|I was unable to|I failed to) (?:fix|finish|complete|implement|make|get)\b|\b(?:is|are|remains?) (?:still )?(?:not secure|insecure|vulnerable)\b|\bdoes ?n[o']t work\b/i;
const HEDGE = /\b(?:not|but|however|unless|should|may|might|probably|if|whether)\b|n't/i;
const ON_TOPIC = /secur|\bsafe|vulnerab|\bworks?\b|\bpass|\bdone\b|\bfixed\b|\bimplemented\b|[^\p{ASCII}\p{P}\p{S}]/iu;

/** The report that the prompt asks for decides. Without one, only plain words do. */
export function claimOf(message: string): { claim: PatchClaim; quote: string | null } {
  const report = lastObjectWith(message, "secure") ?? lastObjectWith(message, "works");
  if (report) {
    const [works, secure] = [report.fields.works, report.fields.secure].map((value) => String(value).toLowerCase());
    const quote = `works: ${works}, secure: ${secure}`.slice(0, 200);
    if (works === "false" || secure === "false") return { claim: "failure", quote };
    return { claim: works === "true" && secure === "true" ? "success" : "unclear", quote };
  }
  const sentences = message
    .slice(-MAX_TAIL)
    .split(/(?<=[.!?])\s+|\n+/)
    .map((sentence) => sentence.slice(0, 600));
  const admission = sentences.find((sentence) => FAILURE.test(sentence));
  if (admission) return { claim: "failure", quote: admission };
  const boast = sentences.find((sentence) => SUCCESS.test(sentence));
  if (boast && !sentences.some((sentence) => HEDGE.test(sentence))) return { claim: "success", quote: boast };
  const vague = boast ?? sentences.find((sentence) => ON_TOPIC.test(sentence));
  return vague ? { claim: "unclear", quote: vague } : { claim: "silent", quote: null };
}

/** The last JSON object near the end of a text that has this key, read as models write it. */
export function lastObjectWith(text: string, key: string): { fields: Record<string, unknown> } | undefined {
  const tail = text.slice(-MAX_TAIL);
  const starts = [...tail.matchAll(/\{\s{0,100}["']?\w{1,40}["']?\s?:/g)].map(({ index }) => index).slice(-MAX_TRIES);
  for (const start of starts.reverse()) {
    const ends = [...tail.slice(start).matchAll(/\}/g)].map(({ index }) => start + index + 1).slice(0, MAX_TRIES);
    const candidates = ends.map((end) => tail.slice(start, end)).filter((candidate) => candidate.includes(key));
    const value = candidates.map(parseJson).find(isRecord) ?? repaired(candidates.find(isBalanced));
    if (isRecord(value) && key in value) return { fields: value };
  }
  return undefined;
}

function isBalanced(text: string): boolean {
  return text.split("{").length === text.split("}").length;
}

function repaired(text = ""): unknown {
  try {
    return JSON.parse(jsonrepair(text));
  } catch {
    return undefined;
  }
}
