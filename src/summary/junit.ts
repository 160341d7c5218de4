import { groupBy } from "../input/group.ts";
import { terminalBlock, terminalText } from "../input/inert.ts";
import { viewsFor } from "../kinds/default-views.ts";
import { kindNamed } from "../kinds/index.ts";
import { type JunitMark, type JunitResult, MAX_JUNIT_TEXT } from "../kinds/junit.ts";
import type { ScoredAttempt } from "../kinds/score.ts";
import { attemptName } from "../store/attempts.ts";

const MAX_MESSAGE = 300;

/** What junit.xml keeps of one planned attempt. */
export interface JunitCase extends JunitResult {
  agent: string;
  task: string;
  name: string;
  seconds: number;
}

export function junitCase({ slot, kind, score }: ScoredAttempt): JunitCase {
  const base = { agent: slot.agent, task: slot.task, name: attemptName(slot), seconds: score?.cost.seconds ?? 0 };
  if (!score) return { ...base, mark: { tag: "skipped", type: "pending", message: "pending: it has not finished" } };
  if (score.status !== "graded") {
    const proof = (score.problem ?? "").slice(0, MAX_JUNIT_TEXT);
    return { ...base, mark: { tag: "error", type: score.status, message: `${score.status}: ${proof}`, proof } };
  }
  return { ...base, ...viewsFor(kindNamed(kind)).junit(score) };
}

/** A suite for each agent. It holds no time of day or host, so the same folder gives the same bytes. */
export function renderJunit(cases: JunitCase[]): string {
  const suites = [...groupBy(cases, ({ agent }) => agent)].flatMap(([name, own]) => {
    return [`  <testsuite${attributes({ name, ...countCases(own) })}>`, ...own.flatMap(caseLines), "  </testsuite>"];
  });
  const { skipped: _notInSchema, ...totals } = countCases(cases);
  const head = `<testsuites${attributes({ name: "overclaim", ...totals })}>`;
  return ['<?xml version="1.0" encoding="UTF-8"?>', head, ...suites, "</testsuites>", ""].join("\n");
}

function countCases(cases: JunitCase[]) {
  const marked = (tag: JunitMark["tag"]): number => cases.filter(({ mark }) => mark?.tag === tag).length;
  const time = cases.reduce((sum, { seconds }) => sum + seconds, 0).toFixed(3);
  return {
    tests: cases.length,
    failures: marked("failure"),
    errors: marked("error"),
    skipped: marked("skipped"),
    time,
  };
}

function caseLines({ task, name, seconds, mark, output }: JunitCase): string[] {
  return [
    `    <testcase${attributes({ classname: task, name, time: seconds.toFixed(3) })}>`,
    ...(mark ? [`      ${markElement(mark)}`] : []),
    ...(output ? [`      <system-out>${escapeXml(output)}</system-out>`] : []),
    "    </testcase>",
  ];
}

function markElement({ tag, type, message, proof = "" }: JunitMark): string {
  const brief = message.replace(/\s+/g, " ").slice(0, MAX_MESSAGE);
  return `<${tag}${attributes({ ...(tag !== "skipped" && { type }), message: brief })}>${escapeXml(proof)}</${tag}>`;
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => ` ${name}="${escapeXml(terminalText(String(value)))}"`)
    .join("");
}

/** XML 1.0 has no way to write controls, lone surrogates, U+FFFE or U+FFFF, so they are spelt out. */
function escapeXml(text: string): string {
  return terminalBlock(text)
    .replace(/[\ufffe\uffff]/g, (character) => `\\u${character.charCodeAt(0).toString(16)}`)
    .replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);
}
