import { splitLines } from "../../../input/text.ts";
import { lineSpan, type SyntaxNode } from "../../../language/node.ts";
import { loadParser } from "../../../language/syntax.ts";
import { isTestFile } from "../../../task/test-files.ts";
import type { Change } from "../../change.ts";
import type { ProbeData } from "../../probe.ts";
import type { Target } from "../../target.ts";
import { readChangeSource } from "../../targets/change-source.ts";
import { changedLines } from "../../targets/lines.ts";
import { type Caller, findCallers, listDefinitions, matchWords, sortByNearness } from "./callers.ts";
import { listTests, readCaller, readTest } from "./read-example.ts";
import { openSources, type Sources } from "./sources.ts";
import { toProbe } from "./to-probe.ts";
import type { Reading, Site } from "./value.ts";

type Callers = Map<string, Caller>;
/** A test or a caller. The lower its cost, the likelier it is to run the changed lines. */
type Example = { cost: number; read(): Reading };

const MAX_CALLS = 8;
const MAX_CALLS_PER_EXAMPLE = 2;
const MAX_TEST_FILES = 8;
const MAX_TESTS = 25;
/** Each is counted like one more call between an example and the target. */
const COST = { unchangedTest: 3, caller: 4, noKnownPath: 6, hole: 0.5, mostForWords: 2, repeat: 1 };

const sourcesByChange = new WeakMap<Change, Map<string, Sources>>();

/**
 * Finds calls in the project's tests and code that should enter the target, likeliest first. Nothing is run, so some
 * will not. A value that cannot be worked out is a `$recorder`.
 */
export async function findExampleCalls(target: Target, change: Change): Promise<ProbeData[]> {
  const opened = sourcesByChange.get(change) ?? new Map<string, Sources>();
  const sources = opened.get(target.language) ?? openSources(change, target.language, await loadParser());
  sourcesByChange.set(change, opened.set(target.language, sources));
  try {
    const callers = findCallers(target, sources);
    const examples = [...findTests(target, change, sources, callers), ...findDirectCallers(sources, callers)];
    const calls = examples.flatMap((example) => listCalls(example, target, callers)).sort((a, b) => a.cost - b.cost);
    return [...new Map(calls.map(({ data }) => [JSON.stringify(data), data])).values()].slice(0, MAX_CALLS);
  } catch (error) {
    // An expression nested thousands deep overflows the stack.
    if (error instanceof RangeError) return [];
    throw error;
  }
}

/** A test that the change touched was probably written to run the changed lines. */
function findTests(target: Target, change: Change, sources: Sources, callers: Callers): Example[] {
  const mention = matchWords([...callers.keys()]);
  const direct = matchWords([...callers.keys()].slice(0, 1));
  const edited = new Set(change.after.map(({ path }) => path));
  const rank = (file: string): number => (edited.has(file) ? 0 : direct.test(sources.read(file)) ? 1 : 2);
  const files = sortByNearness(sources.files.filter(isTestFile), target.file)
    .filter((file) => edited.has(file) || mention.test(sources.read(file)))
    .sort((a, b) => rank(a) - rank(b));
  const tests = files.slice(0, MAX_TEST_FILES).flatMap((file) => {
    const before = edited.has(file) ? splitLines(readChangeSource(change, "before", file) ?? "") : undefined;
    const added = before ? changedLines(before, splitLines(sources.read(file))).added : [];
    const helpers = listDefinitions(sources.parse(file)).filter(({ node }) => mention.test(node.text()));
    const leads = matchWords([...callers.keys(), ...helpers.map(({ name }) => name)]);
    return listTests(sources.parse(file)).flatMap((test) => {
      const isEdited = added.some((line) => holdsLine(test, line));
      const text = test.text();
      if (!isEdited && !leads.test(text)) return [];
      const cost = (isEdited ? 0 : COST.unchangedTest) + weighWords(text, target);
      return [{ cost, order: cost - Number(direct.test(text)), read: () => readTest(test, file, sources) }];
    });
  });
  return tests.sort((a, b) => a.order - b.order).slice(0, MAX_TESTS);
}

function findDirectCallers(sources: Sources, callers: Callers): Example[] {
  return [...callers.values()].flatMap(({ node, file, distance }) =>
    node && distance === 1 ? [{ cost: COST.caller, read: () => readCaller(node, file, sources) }] : [],
  );
}

function listCalls(example: Example, target: Target, callers: Callers): { data: ProbeData; cost: number }[] {
  const reading = example.read();
  const calls = reading.sites.flatMap((site) => {
    const path = findPath(site, target, callers);
    const probe =
      path &&
      example.cost + path.distance < COST.noKnownPath + COST.unchangedTest &&
      toProbe(site, reading, target, path.via);
    if (!probe) return [];
    return [
      {
        data: probe.data,
        cost: example.cost + path.distance + COST.hole * Math.min(probe.holes, 4) + weighWords(site.text, target) / 2,
      },
    ];
  });
  const best = calls.sort((a, b) => a.cost - b.cost).slice(0, MAX_CALLS_PER_EXAMPLE);
  return best.map(({ data, cost }, index) => ({ data, cost: cost + index * COST.repeat }));
}

/** How a call may lead to the target: it is the target, it is a caller, or it is given a caller as an argument. */
function findPath(site: Site, target: Target, callers: Callers): { distance: number; via?: string } | undefined {
  const caller = callers.get(site.word);
  if ("receiver" in site.callee) {
    if (!caller?.name.includes(".") || caller.isProperty !== site.isRead) return undefined;
    return caller.distance === 0
      ? { distance: 0 }
      : { distance: caller.distance, via: `${caller.file}::${caller.name}` };
  }
  const { file, name } = site.callee;
  const via = `${file}::${name}`;
  // A name in another file may be the target exported again, or a namesake. Calling it as written is right for both.
  const isTarget = caller?.distance === 0 && (file === target.file || /(?:^|\/)(?:__init__|index)\.\w+$/.test(file));
  if (caller)
    return isTarget && (target.form !== "method" || name.includes("."))
      ? { distance: 0 }
      : { distance: Math.max(caller.distance, 1), via };
  const passed = [...JSON.stringify([site.args, site.kwargs]).matchAll(/::([\w$]+)"/g)];
  const distances = passed.flatMap(([, word = ""]) => callers.get(word)?.distance ?? []);
  return { distance: Math.min(COST.noKnownPath, ...distances.map((each) => each + 1)), via };
}

/** The more words of the changed lines a text has, the less it costs. */
function weighWords(text: string, { source, lines, changedLines: changed }: Target): number {
  const written = splitLines(source);
  const listWords = (each: string): string[] => each.toLowerCase().match(/[a-z]{4,}/g) ?? [];
  const wanted = new Set(changed.flatMap((line) => listWords(written[line - lines[0]] ?? "")));
  const shared = new Set(listWords(text).filter((word) => wanted.has(word)));
  return COST.mostForWords / (1 + shared.size / 2);
}

function holdsLine(test: SyntaxNode, line: number): boolean {
  const [first, last] = lineSpan(test.parent()?.kind() === "decorated_definition" ? (test.parent() ?? test) : test);
  return first <= line && line <= last;
}
