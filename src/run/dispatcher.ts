import type { RunFile } from "../store/run-file.ts";
import type { Context } from "./attempt.ts";
import type { Inputs } from "./inputs.ts";
import type { RunOptions } from "./options.ts";
import { localDispatch } from "./round.ts";
import { openSeal } from "./sandbox-policy.ts";
import { openWorkshop } from "./workspace-pool.ts";

/** Where a run's agents are started: on this machine, or on a queue's workers. */
export interface Venue extends Pick<Context, "dispatch" | "ended"> {
  close(): Promise<void>;
}

export async function openVenue(
  out: string,
  run: RunFile,
  inputs: Inputs,
  hasWork: boolean,
  { observer }: RunOptions,
): Promise<Venue> {
  const { config, tasks, local, queue, setup } = inputs;
  if (queue) {
    const { queueDispatch } = await import("./queue/dispatch.ts");
    const warn = (message: string): void => observer?.warn?.(message);
    return queueDispatch({ url: queue.url, out, plan: run.plan, agents: queue.offers, warn });
  }
  const workshop = openWorkshop(2 * tasks.length + 2);
  try {
    const specs = tasks.map(({ document }) => document.path);
    const sealed = { projects: [process.cwd(), config.dir], specs, more: [out, workshop.root] };
    const seal = setup.sandbox === "bwrap" && hasWork ? openSeal(sealed) : undefined;
    return { dispatch: localDispatch(local, workshop, seal), close: workshop.close };
  } catch (error) {
    await workshop.close();
    throw error;
  }
}
