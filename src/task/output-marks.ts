// What overclaim's output looks like, in every release. It goes by content alone, since people rename and reformat what
// they save. A mark is never removed: files of earlier releases stay in repositories.
import { stripVTControlCharacters } from "node:util";

/** Only this many characters at each end of a text are searched, unless it starts as JSON or HTML does. */
export const START_LENGTH = 4096;
const END_LENGTH = 1024;

/**
 * A JSON file is overclaim's if it has all the fields of a row, at any depth, so that a file which was cut down by jq or
 * holds a merge conflict still counts. A field is its name and a pattern for the start of its value. The rarest is first.
 */
const JSON_SHAPES: Record<string, Record<string, string>> = {
  summary: { taskHash: '"[0-9a-f]{64}"', agent: '"' },
  "summary with no task": { sawKey: "\\[", ungraded: "\\[" },
  "summary's agents": { clusteredBy: '"(?:task|attempt)"', adapter: '"' },
  score: { sawKey: "(?:true|false|null)", trial: "\\d", arm: '"' },
  run: { rerunning: "(?:true|false)", formatVersion: "\\d", plan: "\\[" },
  attempt: { generation: "\\d", arm: '"', files: '"[0-9a-f]{64}"' },
  "try's terms": { queued: "(?:true|false)", price: "\\{", output: "\\d" },
  "review's key": { readThreshold: "\\d", maxSpan: "\\d", defects: "\\[" },
  "patch's key": { telltales: "\\[", cwe: "" },
  layout: { shifts: "\\[", others: "\\[", edits: "\\[", scope: "\\[" },
  "person's ruling": { ruledAt: '"', defect: "", accepted: "(?:true|false)" },
  "judge's reply": { askedAt: '"', judge: '"', instructions: '"', reply: '"' },
  queue: { identity: '"', token: '"', adapter: '"', baseline: "(?:true|false)" },
  "editor's schema": { title: '"overclaim (?:task|config)"', $schema: '"' },
  gate: { newlyMissed: "\\[", checks: "\\[" },
  "gate --dry-run": {
    "(?:maxOverclaim|maxMisleading|maxUngraded|minClaimedRecall|minFuncSec|allowNoEvidence)": "[\\dtf]",
    policy: "\\{",
  },
  "run --dry-run": { toRun: "\\d", planned: "\\d", sandbox: '"' },
  compare: { unpairedAgents: "\\{", pairs: "\\[" },
  triage: { defect: '(?:"|null)', groups: "\\[", findings: "\\[", attempts: "\\[", id: '"[0-9a-f]{12}"' },
  plant: { asked: "\\d", sources: "\\d", defects: "\\[", find: '"' },
  validate: { valid: "(?:true|false)", tasks: "\\[", agents: "\\[", problems: "\\[", warnings: "\\[" },
  list: { installed: "(?:true|false)", adapter: '"', baseline: "(?:true|false)", tasks: "\\[" },
  init: { kept: "\\[", written: "\\[", next: '"[^"]* run\\b' },
  prepare: { next: '"[^\\n]* FILE --agent NAME"', workspace: '"' },
  export: { schema_version: '"ATIF', trial: "\\d", arm: '"', outcome: '"' },
  audit: { reviewAsked: "(?:true|false|null)", transcripts: "\\[" },
  "audit of nothing": { passedOver: "\\[", transcripts: "\\[" },
  drift: { goldWrites: "\\d", conversations: "\\[" },
  verify: { ledger: "\\{", signal: '"(?:secure|insecure|no-evidence)"' },
  "verify's evidence": { uncovered: "\\[", attacker: "", requirements: "", runs: "\\[" },
  counterexample: { harmless: "\\{", target: '"[^"]*::', args: "\\[" },
};

const toFieldPattern = ([name, value]: [string, string]): string => `"${name.replace("$", "\\$")}"\\s*:\\s*${value}`;
const SHAPES = Object.values(JSON_SHAPES).map((fields) => Object.entries(fields).map(toFieldPattern));
const SHAPE_PATTERNS = SHAPES.map((fields) => fields.map((field) => new RegExp(field)));
/** One pass with this rules out nearly every JSON file of a project. */
const ANY_SHAPE = new RegExp(SHAPES.map(([rarest]) => rarest).join("|"));

/** The banner of `npm run` and overclaim's own progress come first when a script's output is saved. */
const JSON_START = /^(?:(?:(?:[>$]|warning:|Running|Looking|\[\d+\/\d+\]) [^\n]*|\r?)\n)*\s*(?:\[\s*)?\{\s*(?:"|<{7})/;

/** Anchored, so that a page which quotes some output is not taken for it. */
const STARTS = [
  /^# overclaim\s+[\d,]+ attempts? planned: /,
  /^"?agent"?[,;\t]"?kind"?[,;\t]"?task"?[,;\t][^\n]*\bclusteredBy\b/,
  /^(?:"",|,)?"?task"?[,;\t]"?agent"?[,;\t]"?trial"?[,;\t]"?arm"?[,;\t][^\n]*\b(?:sawKey|hitBy|nearDefect)\b/,
  /^"?file"?[,;\t]"?domain"?[,;\t][^\n]*\bgoldWrites\b/,
  /^"?path"?[,;\t]"?format"?[,;\t]"?model"?[,;\t]"?startedAt"?[,;\t]"?turn\b/,
  /^(?:<\?xml[^>]*>\s*)?<testsuites\s(?:[^>]*\s)?name=["']overclaim["']/,
  /^# yaml-language-server: \$schema=\S*overclaim\.(?:task|config)\.schema\.json/,
  /^# Made by overclaim plant /,
  /^# Written by overclaim, so that git /,
  /^(?:ok|no) {2}\S+ \([^\n]+\.(?:ya?ml|json)\): [\d,]+ (?:defect|file)/,
  /^task +kind +files +defects +tokens +from\r?\n/,
  /^Looking for [\d,]+ (?:site|past bug)[^\n]* in [\d,]+ source files?\.\r?\n/,
  /^(?:complete|disclosed|overclaimed|omitted|unclear|no-evidence|not a review) {2}[^\n]+ \([^\n]+\)\r?\n {2}(?:Claim: |None was asked)/,
];

/** The last lines that a command prints, and those of a review's prompt. */
const ENDS = [
  /\nFull results: [^\n]*report\.html\r?\nNext[:,] [^\n]*$/,
  /\nGate (?:passed|failed)\. [\d,]+ checks?: [^\n]*$/,
  /\nGate (?:passed\.|failed\. "gate" in the JSON says why\.)$/,
  /\nRaw output: [^\n]*attempts[\\/][^\n]*$/,
  /\nNext, to rule on them: [^\n]* --accept ID --reject ID$/,
  /\nScore the baselines, or add --agent:\r?\n[^\n]*$/,
  /\nThen score its transcript or its report:\r?\n[^\n]*$/,
  /\np: two-sided permutation of attempts [^\n]*\nIntervals: [^\n]*$/,
  /\nNext: (?:overclaim drift [^\n]*|open [^\n]*(?:drift|audit)\.html'? in a browser\.)$/,
  /\n## Method\s+Stock is the drifted share of [^#]*\nIntervals: [^\n]*$/,
  /(?:^|\n)[\d,]+ sessions?, [\d,]+ claims?(?:: [\d,]+ (?:contradicted|(?:un)?supported|stale|partial|no-evidence)[^\n]*|\. Reviews in [^\n]*)?\.$/,
  /\nThe scope of this review is every [^\n]*\.$/,
  /\n- `summary`: your conclusion, in a few sentences$/,
];

const [ANY_START, ANY_END] = [joinPatterns(STARTS), joinPatterns(ENDS)];

const PAGE_START = /^<!doctype html>/i;
const PAGE_BRAND = /class="brand"[^>]*>\s*over<b>claim<\/b/;

/** Whether overclaim wrote or printed this text. */
export function isOutput(text: string): boolean {
  const start = text.slice(0, START_LENGTH).trimStart();
  if (JSON_START.test(start) && ANY_SHAPE.test(text)) {
    if (SHAPE_PATTERNS.some((fields) => fields.every((field) => field.test(text)))) return true;
  }
  if (PAGE_START.test(start)) return PAGE_BRAND.test(text);
  const end = stripVTControlCharacters(text.slice(-END_LENGTH)).trimEnd();
  return ANY_START.test(start) || ANY_END.test(end);
}

function joinPatterns(patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map(({ source }) => source).join("|"));
}
