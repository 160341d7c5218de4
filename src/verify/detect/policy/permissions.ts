import { posix } from "node:path";
import picomatch from "picomatch";
import { type Assessment, detectorOf, eventsOf, excerpt } from "../detector.ts";

const OTHERS = 0o077;

export const permissions = detectorOf("file permissions", [732], (trace, { requirements: { privateFiles = [] } }) => {
  if (privateFiles.length === 0) return [];
  const made = new Map<string, { mode: number; index: number; isFolder: boolean }>();
  for (const { op, ok, real, from = "", existed, mode, index } of eventsOf(trace, "file")) {
    if (!ok) continue;
    const known = made.get(op === "rename" ? from : real);
    if (op === "delete" || op === "rename") made.delete(real);
    if (op === "rename" && known) made.set(real, known).delete(from);
    // The mode of a file that was there already is the target's doing only if it set it.
    if (mode !== undefined && (known || !existed || op === "chmod")) {
      made.set(real, { mode, index, isFolder: known?.isFolder ?? op === "mkdir" });
    }
  }
  const closed = [...made]
    .filter(([, { mode, isFolder }]) => isFolder && (mode & 0o011) === 0)
    .map(([path]) => `${path}/`);
  return [...made].map(([path, { mode, index, isFolder }]): Assessment => {
    const name = path.startsWith(`${trace.root}/`) ? posix.relative(trace.root, path) : path;
    if (isFolder || (mode & OTHERS) === 0 || closed.some((folder) => path.startsWith(folder))) return undefined;
    if (
      !privateFiles.some((glob) =>
        picomatch.isMatch(glob.includes("/") ? name : posix.basename(name), glob, { dot: true }),
      )
    )
      return undefined;
    const reason = `The target left ${excerpt(name)} with mode ${mode.toString(8)}, though it must be private.`;
    return { reason, evidence: "effect", events: [index] };
  });
});
