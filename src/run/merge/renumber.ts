import { groupBy } from "../../input/group.ts";
import { entryKey } from "../../store/run-file.ts";
import type { MergedAttempt } from "./copies.ts";
import { isImported, type Source, type SourceAttempt } from "./sources.ts";

/** Attempts at one task with one seed, by plan entry. */
interface Trial {
  seed: number;
  attempts: Map<string, MergedAttempt>;
}

export interface Numbering {
  trials: Map<MergedAttempt, number>;
  /** By task: the seed of each trial. */
  seeds: Map<string, number[]>;
}

/** Gives each attempt its trial. `all` holds the attempts of every source, in the order in which trials are numbered. */
export function renumberTrials(all: SourceAttempt[], merged: MergedAttempt[]): Numbering {
  const standsFor = new Map(merged.flatMap((one) => one.copies.map((copy) => [copy, one])));
  const numbering: Numbering = { trials: new Map(), seeds: new Map() };
  for (const [task, attempts] of groupBy(all, ({ slot }) => slot.task)) {
    // Imported attempts all had the one workspace that `prepare` writes, so they are only counted up.
    const imported = attempts.filter(isImported).flatMap((attempt) => standsFor.get(attempt) ?? []);
    for (const own of groupBy(
      [...new Set(imported)].filter(({ kept }) => isImported(kept)),
      ({ kept }) => entryKey(kept.slot),
    ).values())
      for (const [index, one] of own.entries()) numbering.trials.set(one, index + 1);

    const ran = attempts.filter((attempt) => !isImported(attempt));
    const trials = pairBySeed(joinSharedTrials(listSourceTrials(ran, standsFor)));
    for (const [index, trial] of trials.entries())
      for (const one of trial.attempts.values()) numbering.trials.set(one, index + 1);
    numbering.seeds.set(
      task,
      trials.map(({ seed }) => seed),
    );
  }
  return numbering;
}

/** An attempt that was rerun with another seed has left its old trial. */
function listSourceTrials(attempts: SourceAttempt[], standsFor: Map<SourceAttempt, MergedAttempt>): Trial[] {
  const sources: Source[] = [...new Set(attempts.map(({ source }) => source))];
  const groups = groupBy(attempts, ({ source, slot, seed }) => `${sources.indexOf(source)} ${slot.trial} ${seed}`);
  return [...groups.values()].flatMap((group) => {
    const trial: Trial = { seed: group[0]?.seed ?? 0, attempts: new Map() };
    for (const attempt of group) {
      const one = standsFor.get(attempt);
      if (one?.kept.seed === trial.seed && !isImported(one.kept)) trial.attempts.set(entryKey(attempt.slot), one);
    }
    return trial.attempts.size > 0 ? [trial] : [];
  });
}

/** Trials that share an attempt become one. Where two copies went separate ways, the later one's own attempts stay apart. */
function joinSharedTrials(trials: Trial[]): Trial[] {
  const joined: Trial[] = [];
  const homes = new Map<MergedAttempt, Trial>();
  const move = (from: Trial, to: Trial): void => {
    for (const one of from.attempts.values()) homes.set(one, to);
    if (from !== to) moveAttempts(from, to);
  };
  for (const { seed, attempts } of trials) {
    const shared = [...new Set([...attempts.values()].flatMap((one) => homes.get(one) ?? []))];
    const rest = { seed, attempts: new Map([...attempts].filter(([, one]) => !homes.has(one))) };
    const home = shared.find((trial) => canShare(trial, rest)) ?? rest;
    if (home === rest) joined.push(rest);
    move(rest, home);
    for (const other of shared) if (other !== home && canShare(home, other)) move(other, home);
  }
  return joined.filter(({ attempts }) => attempts.size > 0);
}

/** Trials with the same seed become one, unless an agent has an attempt at the same arm in both. */
function pairBySeed(trials: Trial[]): Trial[] {
  for (const alike of groupBy(trials, ({ seed }) => String(seed)).values()) {
    for (const [index, trial] of alike.entries()) {
      const home = alike.slice(0, index).find((other) => other.attempts.size > 0 && canShare(other, trial));
      if (home) moveAttempts(trial, home);
    }
  }
  return trials.filter(({ attempts }) => attempts.size > 0);
}

function canShare(a: Trial, b: Trial): boolean {
  return [...b.attempts.keys()].every((entry) => !a.attempts.has(entry));
}

function moveAttempts(from: Trial, to: Trial): void {
  for (const [entry, one] of from.attempts) to.attempts.set(entry, one);
  from.attempts.clear();
}
