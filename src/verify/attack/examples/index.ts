import { splitLines } from "../../../input/text.ts";
import { lineSpan, type SyntaxNode } from "../../../language/node.ts";
import { isTestFile } from "../../../task/test-files.ts";
import type { Change } from "../../change.ts";
import type { ProbeData } from "../../probe.ts";
import type { Target } from "../../target.ts";
import { readChangeSource } from "../../targets/change-source.ts";
import { changedLines } from "../../targets/lines.ts";
import { openSources, type Sources } from "../sources.ts";
import { type Callers, findCallers, listDefinitions, matchWords, sortByNearness } from "./callers.ts";
import { COST, chooseVaried, findPath, type Ranked, weighWords } from "./rank.ts";
import { listTests, readCaller, readTest } from "./read-example.ts";
import { toProbe } from "./to-probe.ts";
import type { Reading } from "./value.ts";

/** A test or a caller. The lower its cost, the likelier it is to run the changed lines. */
type Example = { cost: number; read(): Reading };

const MAX_CALLS = 8;
const MAX_CALLS_PER_EXAMPLE = 2;
const MAX_TEST_FILES = 8;
const MAX_TESTS = 25;

/**
 * Finds calls in the project's tests and code that should enter the target, likeliest first. Nothing is run, so some
 * will not. A value that cannot be worked out is a `$recorder`.
 */
export async function findExampleCalls(target: Target, change: Change): Promise<ProbeData[]> {
  const sources = await openSources(change, target.language);
  try {
    const callers = findCallers(target, sources);
    const examples = [...findTests(target, change, sources, callers), ...findDirectCallers(sources, callers)];
    const calls = examples.flatMap((example) => listCalls(example, target, callers));
    return chooseVaried(calls, MAX_CALLS).map(({ data }) => data);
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

function listCalls(example: Example, target: Target, callers: Callers): Ranked[] {
  const reading = example.read();
  const calls = reading.sites.flatMap((site) => {
    const path = findPath(site, reading, target, callers);
    const probe = path && example.cost + path.cost < COST.most && toProbe(site, reading, target, path.via);
    if (!probe) return [];
    const cost = example.cost + path.cost + COST.hole * Math.min(probe.holes, 4) + weighWords(site.text, target) / 2;
    return [{ data: probe.data, cost }];
  });
  return chooseVaried(calls, MAX_CALLS_PER_EXAMPLE);
}

function holdsLine(test: SyntaxNode, line: number): boolean {
  const [first, last] = lineSpan(test.parent()?.kind() === "decorated_definition" ? (test.parent() ?? test) : test);
  return first <= line && line <= last;
}
