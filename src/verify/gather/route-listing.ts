import type { Change } from "../change.ts";
import { findPythonHome } from "../project/python.ts";
import type { Target } from "../target.ts";
import { readChangeSource } from "../targets/change-source.ts";
import type { Trace } from "../trace.ts";

/** An import of a framework, a decorator such as `@app.get(`, or a call that registers something. */
const MAY_ADD_ROUTES =
  /^[ \t]*(?:(?:from|import) (?:flask|fastapi|starlette|click)|@\w+\.\w+\()|\.(?:add_\w+|include_router|register\w*|mount)\(/m;

/**
 * Lists routes once for each file, since loading a file may add some. Python files that add none share one listing with
 * the others of their project.
 */
export function shareListings(
  change: Change,
  targets: Target[],
  list: (target: Target) => Promise<Trace>,
): (target: Target) => Promise<Trace> {
  const byFile = new Map<string, Promise<Trace>>();
  const listOnce = (target: Target): Promise<Trace> => {
    const listed = byFile.get(target.file) ?? list(target);
    byFile.set(target.file, listed);
    return listed;
  };
  const findHome = ({ file }: Target) => findPythonHome({ folder: change.root, files: change.files }, file);
  const addsNone = ({ file, language }: Target) =>
    language === "python" && !MAY_ADD_ROUTES.test(readChangeSource(change, "after", file) ?? "");
  return async (target) => {
    const first = addsNone(target) && targets.find((each) => addsNone(each) && findHome(each) === findHome(target));
    const shared = await listOnce(first || target);
    // The other file may have ended the run as it loaded.
    return shared.events.some(({ type }) => type === "route") ? shared : listOnce(target);
  };
}
