export const COSTS: Record<string, number> = { a: 1, b: 0.25 };

export interface Request {
  agents: string[];
  trials: number;
  rerun: boolean;
  cap?: number;
  concurrency?: number;
}

export interface Attempt {
  agent: string;
  trial: number;
  /** The number of the start whose result counts. A pending attempt has none. */
  start?: number;
}

/** What docs/running.md says of an output folder with one task. Once an agent's cost is known, concurrency does not alter what starts. */
export interface Model {
  attempts: Attempt[];
  /** The attempts that each unfinished rerun names. */
  reruns: Attempt[][];
  /** The agent of each start so far, in any folder. */
  started: string[];
  /** What each imported session cost. */
  imports: Map<number, number>;
  /** The agents of which an attempt has finished, so that their cost is known. */
  priced: Set<string>;
  last?: Request;
}

const isPending = ({ start }: Attempt): boolean => start === undefined;

export function sumCurrent({ attempts, imports }: Model): number {
  const costs = attempts.map((attempt) => (isPending(attempt) ? 0 : (COSTS[attempt.agent] ?? 0)));
  return [...costs, ...imports.values()].reduce((total, usd) => total + usd, 0);
}

/** Plans a request. Returns the attempts that it names, and those of them that it starts, in order. */
export function planRequest(model: Model, request: Request, edited?: string): { named: Attempt[]; due: Attempt[] } {
  const named = request.agents
    .flatMap((agent) => planTrials(model, agent, request.trials).slice(0, request.rerun ? request.trials : undefined))
    .sort((one, other) => one.trial - other.trial);
  if (request.rerun) {
    const resumed = model.reruns.filter(
      (rerun) =>
        rerun.every((one) => named.includes(one)) || rerun.some((one) => named.includes(one) && isPending(one)),
    );
    const again = edited
      ? model.attempts.filter(({ agent }) => agent === edited)
      : named.filter((one) => !resumed.flat().includes(one));
    for (const attempt of again) attempt.start = undefined;
    model.reruns.push(named);
  }
  let spent = sumCurrent(model);
  const due = named.filter(isPending).filter(({ agent }) => {
    const isAllowed = spent < (request.cap ?? Number.POSITIVE_INFINITY);
    spent += COSTS[agent] ?? 0;
    return isAllowed;
  });
  return { named, due };
}

/** A command that has scored the folder ends the reruns that it had a part in, if they owe nothing. */
export function finishRequest(model: Model, named: Attempt[]): void {
  model.reruns = model.reruns.filter((rerun) => rerun.some(isPending) || !rerun.some((one) => named.includes(one)));
}

function planTrials({ attempts }: Model, agent: string, count: number): Attempt[] {
  const own = (): Attempt[] => attempts.filter((attempt) => attempt.agent === agent);
  for (let trial = 1; own().length < count; trial++)
    if (!own().some((attempt) => attempt.trial === trial)) attempts.push({ agent, trial });
  return own().sort((one, other) => one.trial - other.trial);
}
