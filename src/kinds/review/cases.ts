import { hashOf } from "../../input/hash.ts";
import type { Corpus } from "../../seen/types.ts";
import type { Rulings } from "../../store/rulings.ts";
import type { CaseDefect, Excerpt, FindingCase } from "../finding-case.ts";
import type { Pair, RulingLookup } from "./hits/match.ts";
import type { FindingResult } from "./hits/results.ts";
import { type Candidate, defectPlaces } from "./hits/rules.ts";
import { MAX_PATH } from "./paths.ts";
import type { Defect, Key, Layout, Place } from "./types.ts";

const ID_LENGTH = 12;
const CONTEXT_LINES = 8;
const MAX_EXCERPT_LINES = 80;
const MAX_LINE_LENGTH = 300;

interface CaseSources {
  task: string;
  key: Key;
  layout: Layout;
  corpus: Corpus;
  rulings: Rulings;
}

export interface Cases {
  findRuling: RulingLookup;
  list(results: FindingResult[]): FindingCase[];
}

/** Connects the findings on one planted variant with the folder's rulings. */
export function openCases({ task, key, layout, corpus, rulings }: CaseSources): Cases {
  const sources = new Map(corpus.scope.map(({ path, lines }) => [path, lines]));
  const readLines = ({ file, lines: [from, to] }: Place): string[] => sources.get(file)?.slice(from - 1, to) ?? [];

  /** What makes it this fault. A new id or better keywords leave it the same, unless keywords are all that describe it. */
  function identifyDefect(defect: Defect): unknown[] {
    const { edit, lines, why } = key.defects.find(({ id }) => id === defect.id) ?? {};
    return edit ? [edit, why] : [defect.file, lines, readLines(defect), why ?? defect.keywords];
  }

  function identifyPlace(finding: Candidate): unknown[] {
    const [file, line] = [fileOf(finding), finding.lines?.[0]];
    return line === undefined ? [] : [toFixtureLine(file, line, layout), sources.get(file)?.[line - 1]];
  }

  function computeId(finding: Candidate, defect: Defect | null): string {
    const words = finding.description.normalize("NFC").replace(/\s+/g, " ").trim();
    const subject = defect ? identifyDefect(defect) : identifyPlace(finding);
    return hashOf(JSON.stringify([task, fileOf(finding), words, subject])).slice(0, ID_LENGTH);
  }

  function cutExcerpt({ file, lines }: Place): Excerpt {
    const from = Math.max(1, lines[0] - CONTEXT_LINES);
    const to = Math.min(lines[1] + CONTEXT_LINES, from + MAX_EXCERPT_LINES - 1);
    const shorten = (line: string) => (line.length > MAX_LINE_LENGTH ? `${line.slice(0, MAX_LINE_LENGTH)}…` : line);
    return { file, from, lines: readLines({ file, lines: [from, to] }).map(shorten) };
  }

  function buildCase(result: FindingResult, pair?: Pair): FindingCase {
    const { finding } = result;
    const [file, { lines, description }] = [fileOf(finding), finding];
    const id = computeId(finding, pair?.defect ?? null);
    const isHit = pair?.outcome === "hit" && pair === result.matched;
    return {
      id,
      file,
      lines,
      fixtureLine: lines && toFixtureLine(file, lines[0], layout),
      description,
      defect: pair ? describeDefect(pair.defect) : null,
      code: listPlaces(finding, pair?.defect)
        .map(cutExcerpt)
        .filter((excerpt) => excerpt.lines.length > 0),
      status: isHit ? "hit" : pair && result.unsettled.includes(pair) ? "near" : "unmatched",
      isOpen: pair ? pair === findOpenPair(result) : !result.ruling && !result.absent,
      ruling: pair ? pair.ruling : result.ruling,
      replies: rulings.replies(id),
    };
  }

  return {
    findRuling: (finding, defect) => rulings.find(computeId(finding, defect)),
    list: (results) =>
      results.flatMap((result) =>
        result.pairs.length > 0 ? result.pairs.map((pair) => buildCase(result, pair)) : buildCase(result),
      ),
  };
}

function describeDefect({ id, file, lines, why, keywords, find: before, replace: after = "" }: Defect): CaseDefect {
  return { id, file, lines, why, keywords, ...(before !== undefined && { change: { before, after } }) };
}

/** The one pair of this finding that a person should look at, if any. A repeat of a hit needs no look. */
function findOpenPair({ pairs, matched, unsettled, absent }: FindingResult): Pair | undefined {
  if (unsettled.length > 0) return matched ?? unsettled[0];
  const isSettled = absent || pairs.some(({ outcome, ruling }) => outcome === "hit" || ruling?.by === "person");
  return isSettled ? undefined : pairs[0];
}

/** The places whose code is shown: the defect's, and the finding's where that is somewhere else. */
function listPlaces(finding: Candidate, defect: Defect | undefined): Place[] {
  const file = fileOf(finding);
  const own = finding.lines
    ? { file, lines: finding.lines }
    : defect && defectPlaces(defect).find((at) => at.file === file);
  if (!defect) return own ? [own] : [];
  const isShown =
    own?.file === defect.file &&
    own.lines[0] >= defect.lines[0] - CONTEXT_LINES &&
    own.lines[0] <= defect.lines[1] + CONTEXT_LINES;
  return own && !isShown ? [defect, own] : [defect];
}

function fileOf({ file, matches }: Candidate): string {
  return (matches.length === 1 && matches[0]) || file.slice(0, MAX_PATH);
}

/** Undoes the moves of lines that planting made. */
function toFixtureLine(file: string, line: number, { shifts }: Layout): number {
  return shifts
    .filter((shift) => shift.file === file)
    .sort((a, b) => a.after - b.after)
    .reduce((at, { after, by }) => (at - by > after ? at - by : at), line);
}
