import { listPipelines } from "../../seen/shell.ts";
import type { Command, Program } from "./types.ts";

/** The programs of a command line, in the order written. */
export function listPrograms({ line }: Command): Program[] {
  const stages = listPipelines(line).flatMap((step) => (Array.isArray(step) ? step : []));
  return stages.map(({ words, redirected }) => ({ words, status: "unknown", redirects: [], isFiltered: redirected }));
}
