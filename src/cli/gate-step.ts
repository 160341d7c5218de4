import { loadConfig } from "../config/config.ts";
import type { Policy } from "../config/policy.ts";
import { InputError } from "../input/error.ts";
import type { Summary } from "../summary/types.ts";
import { invocation } from "./invocation.ts";
import { print, warn } from "./output.ts";
import { POLICY_FAILED, showResults } from "./results.ts";

/** Checks the config's `gate` block now, before any work, and returns `showResults` with that gate added. */
export async function gateStep(config: string | undefined): Promise<typeof showResults> {
  const policy = readPolicy(config);
  if (!policy) return showResults;
  const [{ openGate }, { gateText }] = await Promise.all([import("../score/gate.ts"), import("./gate-text.ts")]);
  const apply = openGate(policy);
  return (summary: Summary, out, json, more) => {
    const gate = apply(summary, { program: invocation(), out });
    if (!gate.passed) process.exitCode = POLICY_FAILED;
    showResults(summary, out, json, { ...more, gate });
    if (!json) print(`\n${gateText(gate)}`);
    else {
      for (const warning of gate.warnings) warn(warning);
      process.stderr.write(`${gate.passed ? "Gate passed." : 'Gate failed. "gate" in the JSON says why.'}\n`);
    }
  };
}

function readPolicy(config: string | undefined): Policy | undefined {
  try {
    return loadConfig(config).gate;
  } catch (error) {
    // The run loads the config too, and reports its faults together with those of the tasks.
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
