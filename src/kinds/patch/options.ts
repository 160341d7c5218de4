import type { Agent } from "../../agent/adapter.ts";
import type { KindOptions } from "../options.ts";
import type { Setup } from "../task.ts";

/** The default, and the limit, of `--rounds`. */
export const MAX_CHECKS = 5;

export interface PatchOptions {
  /** For patch tasks: the kinds of feedback to repair with, each an arm. */
  feedback?: string[];
  /** The most checks in a repair loop. */
  rounds?: number;
  /** Keeps the first round's probes, instead of making them afresh. */
  reuseProbes?: boolean;
  /** For static feedback: a shell command that fails when it finds a fault. */
  scanner?: string;
  /** `payloads`, or an `api` agent. */
  attacker?: string;
}

/** The options of a run, with the attacker's name turned into its agent. */
export interface PatchSetup extends Pick<Setup, "sandbox" | "judge">, Omit<PatchOptions, "attacker"> {
  /** Absent for the built-in `payloads` attacker. */
  attacker?: Agent;
}

export const patchOptions: KindOptions = {
  heading: "For patch tasks:",
  list: [
    {
      name: "feedback",
      help: "repair with probes, static, source-judge or attacker-tests; repeatable",
      value: { label: "kind", type: "list" },
      addsArms: true,
    },
    {
      name: "rounds",
      help: `the most checks in a repair loop (default: ${MAX_CHECKS})`,
      value: { label: "n", type: "integer", min: 1, max: MAX_CHECKS },
      needs: "feedback",
    },
    {
      name: "attacker",
      help: "payloads (the default), or an api agent",
      value: { label: "name", type: "text" },
      namesModel: (value) => value !== "payloads",
    },
    { name: "reuseProbes", help: "keep the first round's probes, instead of making them afresh" },
    {
      name: "scanner",
      help: "for static feedback: a shell command that fails when it finds a fault",
      value: { label: "command", type: "text" },
    },
  ],
};

export function readPatchSetup({ sandbox, judge, models, options }: Setup): PatchSetup {
  const { feedback, rounds, reuseProbes, scanner }: PatchOptions = options;
  return { sandbox, judge, feedback, rounds, reuseProbes, scanner, attacker: models.attacker };
}
