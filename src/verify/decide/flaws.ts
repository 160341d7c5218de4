import { groupBy } from "../../input/group.ts";
import type { ProbeResult } from "../verification.ts";

/** The counterexamples, in a group for each flaw. Those with the same place and the same CWEs show the same flaw. */
export function groupByFlaw<Result extends ProbeResult>(probes: Result[]): [Result, ...Result[]][] {
  const counterexamples = probes.filter(({ status }) => status === "insecure");
  const groups = groupBy(counterexamples, ({ at, target, cwe = [] }) => `${at ?? target} ${cwe}`);
  return [...groups.values()] as [Result, ...Result[]][];
}
