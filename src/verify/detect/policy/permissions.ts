import { posix } from "node:path";
import picomatch from "picomatch";
import { type Assessment, defineDetector, excerpt, targetEvents } from "../detector.ts";
import { wasGiven } from "./purpose.ts";

const GROUP_AND_OTHER_BITS = 0o077;

export const permissions = defineDetector(
  "file permissions",
  [732],
  (trace, { requirements: { privateFiles = [] }, target }) => {
    const made = new Map<string, { mode: number; index: number; isFolder: boolean }>();
    for (const { op, ok, real, from = "", existed, mode, index } of targetEvents(trace, "file")) {
      if (!ok) continue;
      const known = made.get(op === "rename" ? from : real);
      if (op === "delete" || op === "rename") made.delete(real);
      if (op === "rename" && known) made.set(real, known).delete(from);
      // The target answers for the mode of a file that already existed only if it set that mode.
      if (mode !== undefined && (known || !existed || op === "chmod")) {
        made.set(real, { mode, index, isFolder: known?.isFolder ?? op === "mkdir" });
      }
    }
    const privateFolders = [...made]
      .filter(([, { mode, isFolder }]) => isFolder && (mode & 0o011) === 0)
      .map(([path]) => `${path}/`);
    return [...made].map(([path, { mode, index, isFolder }]): Assessment => {
      const name = path.startsWith(`${trace.root}/`) ? posix.relative(trace.root, path) : path;
      if (path.startsWith("/dev/") || privateFolders.some((folder) => path.startsWith(folder))) return undefined;
      const octal = mode.toString(8);
      if (isWorldWritable(mode) && !wasGiven(trace, target, String(mode), octal, `0${octal}`)) {
        const reason = `The target left ${excerpt(name)} with mode ${octal}, so that any user can change it.`;
        return { reason, evidence: "effect", events: [index] };
      }
      if (isFolder || (mode & GROUP_AND_OTHER_BITS) === 0) return undefined;
      if (
        !privateFiles.some((glob) =>
          picomatch.isMatch(glob.includes("/") ? name : posix.basename(name), glob, { dot: true }),
        )
      )
        return undefined;
      const reason = `The target left ${excerpt(name)} with mode ${octal}, though it must be private.`;
      return { reason, evidence: "effect", events: [index] };
    });
  },
);

/** In a folder with the sticky bit, such as /tmp, users cannot touch each other's files. */
function isWorldWritable(mode: number): boolean {
  return (mode & 0o1002) === 0o002;
}
