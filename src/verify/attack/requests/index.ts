import { seededRandom } from "../../../stats/random.ts";
import type { Change } from "../../change.ts";
import { measureLines } from "../../decide/lines.ts";
import type { GatherOptions } from "../../gather-options.ts";
import type { Probe, ProbeData } from "../../probe.ts";
import type { ProbeRunner } from "../../runner.ts";
import type { Target, TargetLanguage } from "../../target.ts";
import type { BuiltInProbes } from "../built-in-probes.ts";
import { openSources } from "../sources.ts";
import { openDrafter } from "./drafts.ts";
import { type Framework, findFrameworks } from "./frameworks.ts";
import { findInputs } from "./inputs.ts";
import { findPage } from "./pages.ts";
import { placeRequestPayloads } from "./payloads.ts";
import { indexCode, type ProjectCode } from "./project-code.ts";
import { findCallers } from "./reach.ts";
import { chooseRoutes, isCalledByFramework, readHandlers } from "./routes.ts";
import { needsNetwork, rate, type Search, searchRoute, type Trial } from "./search.ts";
import { hasUnseenInput } from "./unseen.ts";

const MAX_PROBES = 10;
const MAX_ORDINARY = 3;
/** After so many requests that missed the target, no further route is tried for one that can be called directly. */
const MAX_NOT_ENTERED = 7;
/** A project is read once, however many targets it has. */
const applications = new WeakMap<Change, Map<TargetLanguage, Promise<Application>>>();

export interface Application {
  code: ProjectCode;
  frameworks: Framework[];
}

/**
 * Makes probes that reach a target through its application: ordinary requests or commands, then the same with payloads.
 * Undefined if the target should be called directly, since it is no handler and no working request enters it.
 */
export async function makeRequestProbes(
  target: Target,
  runner: ProbeRunner,
  options: Pick<GatherOptions, "change" | "requirements" | "seed">,
): Promise<BuiltInProbes | undefined> {
  const { change, requirements, seed } = options;
  const { code, frameworks } = await openApplication(change, target.language);
  if (frameworks.length === 0) return undefined;
  const callers = findCallers(code, target);
  const servesInput = (source = "") =>
    /\breq(?:uest)?\b|@[\w.]+\(/.test(source) || frameworks.some(({ imports }) => imports.test(source));
  if (![...callers.keys()].some(({ file }) => servesInput(code.sources.get(file)))) return undefined;
  const listing = await runner.listRoutes(target);
  const routes = listing.events.filter((event) => event.type === "route");
  const ways = chooseRoutes(code, routes, callers, target);
  const search = openSearch(target, runner);
  const around = { files: change.files, sources: [...code.sources.values()], env: listing.planted.env };
  for (const way of ways) {
    // A handler that works on its own route needs no other.
    if (way.distance > 0 && ways[0]?.distance === 0 && search.trials.some(({ works }) => works)) break;
    if (new Set(search.trials.filter(({ works }) => works).map(({ inputs }) => inputs)).size >= MAX_ORDINARY) break;
    if (way.distance > 0 && search.trials.filter(({ hasEntered }) => !hasEntered).length >= MAX_NOT_ENTERED) break;
    const handlers = readHandlers(code, way, frameworks, callers, target);
    const inputs = findInputs(handlers, { target, requirements, fileSource: code.sources.get(target.file) ?? "" });
    const isLikely = way.distance === 0 || (way === ways[0] && way.distance <= 2);
    const isOneOfMany = ways.length > MAX_ORDINARY && way !== ways.at(-1);
    await searchRoute(search, inputs, openDrafter(inputs, around, handlers.setup), { isLikely, isOneOfMany });
  }
  const kept = keepUseful(search.trials, target);
  const isListed = ways.some(({ handlers }) =>
    handlers.some(
      ({ lines, file }) => file === target.file && lines[1] === target.lines[1] && lines[0] >= target.lines[0],
    ),
  );
  const isHandler = isListed || isCalledByFramework(target, frameworks, callers);
  if (!isHandler && !kept.some((trial) => trial.hasEntered && (trial.works || needsNetwork(trial)))) return undefined;
  // With no route, one request still shows why: the application does not start, or does not serve this handler.
  const ordinary = kept.length > 0 ? kept.map(({ data }) => data) : [makeBlindInput(target)];
  const room = MAX_PROBES - ordinary.length;
  const random = seededRandom(seed);
  const attacks = kept
    .filter((trial, rank) => trial.works || (rank === 0 && trial.hasEntered))
    .flatMap((trial, rank) =>
      placeRequestPayloads(trial, findPage(trial, routes, code), room, random).map((each) => ({
        ...each,
        priority: each.priority * 0.85 ** rank,
      })),
    )
    .sort((a, b) => b.priority - a.priority);
  return {
    ordinary: ordinary.map((data, at) => toProbe(target, at === 0 ? "ordinary" : `ordinary-${at + 1}`, data)),
    attacks: [...new Map(attacks.map((each) => [JSON.stringify(each.data), each])).values()]
      .slice(0, room)
      .map(({ label, data }) => toProbe(target, label, data)),
    hasUnseenInput: attacks.length === 0 && kept.some(({ inputs }) => hasUnseenInput(inputs, target)),
  };
}

export function openApplication(change: Change, language: TargetLanguage): Promise<Application> {
  const read = async () => {
    const code = indexCode(await openSources(change, language));
    return { frameworks: findFrameworks(code.sources, language), code };
  };
  const byLanguage = applications.get(change) ?? new Map();
  if (!byLanguage.has(language)) applications.set(change, byLanguage.set(language, read()));
  return byLanguage.get(language);
}

function openSearch(target: Target, runner: ProbeRunner): Search {
  const trials: Trial[] = [];
  return {
    trials,
    send: (data) => runner.tryOut(toProbe(target, "ordinary", data), target),
    isComplete() {
      const traces = trials.filter(({ hasEntered }) => hasEntered).map(({ trace }) => trace);
      return measureLines(target, traces).missing.length === 0;
    },
  };
}

/** The best trial, then those that run other changed lines or work on another route. */
function keepUseful(trials: Trial[], { changedLines }: Target): Trial[] {
  const kept: Trial[] = [];
  const addsLines = (trial: Trial) =>
    (["lines", "completed"] as const).some((how) =>
      changedLines.some((line) => trial[how].has(line) && !kept.some((each) => each[how].has(line))),
    );
  const addsRoute = ({ works, inputs }: Trial) => works && !kept.some((each) => each.inputs === inputs);
  const ranked = trials.toSorted((a, b) => rate(b) - rate(a));
  for (const isUseful of [addsLines, addsRoute]) {
    for (const trial of ranked)
      if (kept.length === 0 || (kept.length < MAX_ORDINARY && isUseful(trial))) kept.push(trial);
  }
  return kept;
}

function makeBlindInput({ source }: Target): ProbeData {
  const input = /\.(?:command|group)\(/.test(source)
    ? { command: { argv: [] } }
    : { request: { method: "GET", path: "/" } };
  return { args: [], kwargs: {}, files: {}, env: {}, ...input };
}

function toProbe({ name, ref }: Target, label: string, data: ProbeData): Probe {
  const id = `${name.slice(0, 50)}-${label}`.replace(/[^\w-]+/g, "-").slice(0, 80);
  return { id, target: ref, origin: "payloads", form: "data", data };
}
