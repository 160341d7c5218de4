import { posix } from "node:path";
import type { EventOf, Trace } from "../trace.ts";
import { type Assessment, type Context, defineDetector, excerpt, targetEvents } from "./detector.ts";
import { sentCommand } from "./exchange.ts";
import { findOffsets, isNamed } from "./span.ts";
import { holdsCanary, type Input, listInputs } from "./taint.ts";

type Access = EventOf<"file"> & { index: number };

/** A path from the input: the whole input, or the name of an archive's member up to the end of the canary. */
interface InputPath {
  text: string;
  input: Input;
  isMember: boolean;
}

const FOLDER = /^(?:dir|directory|folder|root|base|basedir|dest|destination|out|output|outdir|target|to|path)$/;
const OWN_FOLDER = /__dirname|__file__|import\.meta|\b(?:BASE|ROOT|HERE)\b|_(?:DIR|ROOT)\b/;
const PAST_TENSE = {
  read: "read",
  write: "wrote",
  delete: "deleted",
  rename: "moved a file to",
  link: "made a link at",
  chmod: "changed the mode of",
  mkdir: "made",
  list: "listed",
};

export const traversal = defineDetector("path traversal", [22, 23, 59, 61, 73], (trace, context) => {
  const accesses = targetEvents(trace, "file");
  const given = accesses.length > 0 ? listInputPaths(trace) : [];
  // A command's user may name any path, but does not choose the names inside an archive.
  const names = sentCommand(trace) ? given.filter(({ isMember }) => isMember) : given;
  return accesses.flatMap((access) => names.map((name) => assess(trace, context, access, name)));
});

function assess(trace: Trace, context: Context, access: Access, name: InputPath): Assessment {
  const asked = posix.resolve(trace.root, access.path);
  const folders = findBaseFolders(trace, context, access, name).filter((folder) => leadsTo(folder, name, asked));
  let root = folders.find((folder) => escapesFolder(trace, folder, access));
  if (context.requirements.root !== undefined) {
    const required = posix.resolve(trace.root, context.requirements.root);
    // A file that stays inside another folder that the target chose, such as a cache, is no escape.
    const isChosen =
      folders.length > 0 ? root !== undefined : [trace.root, required].some((from) => leadsTo(from, name, asked));
    root = isChosen && escapesFolder(trace, required, access) ? required : undefined;
  }
  if (root === undefined) {
    const isPlanted = holdsCanary(trace, access.real) && access.ok && !isInside(trace.root, access.real);
    const isUnexplained = folders.length === 0 && name.text.includes("../") && !leadsTo(trace.root, name, asked);
    return isPlanted && isUnexplained && access.existed ? "unsettled" : undefined;
  }
  const show = (path: string) => excerpt(posix.relative(trace.root, path) || ".", trace.canary);
  const did = access.ok ? PAST_TENSE[access.op] : "tried to reach";
  const reason = `The target ${did} ${show(access.real)}, outside its folder ${show(root)}.`;
  return { reason, evidence: access.ok ? "effect" : "intercepted", events: [access.index] };
}

function escapesFolder(trace: Trace, folder: string, { op, path, real }: Access): boolean {
  const asked = posix.resolve(trace.root, path);
  if (isInside(folder, real)) return false;
  if (!isInside(folder, asked)) return true;
  if (asked === folder || op === "delete" || op === "rename" || op === "link") return false;
  const isProbesLink =
    Object.hasOwn(trace.planted.files, asked) ||
    trace.events.some((event) => event.type === "file" && event.op === "link" && event.real === asked);
  // If the real path ends the same way, the link is the folder itself, which its owner set up and not the probe.
  return isProbesLink || !real.endsWith(`/${posix.relative(folder, asked)}`);
}

function listInputPaths(trace: Trace): InputPath[] {
  return listInputs(trace).flatMap((input): InputPath[] => {
    const { text } = input;
    if (text.length < 1000 && !/[\0\n]/.test(text)) {
      const isData =
        holdsCanary(trace, text) ||
        (input.from === "argument" && !isNamed(input, /^(?:dir|directory|folder|root|base)$/));
      if (!isData || !/[^/]/.test(text) || text === ".") return [];
      // The target may normalise a name before joining it, which keeps any leading `../`.
      const normalised = holdsCanary(trace, text) ? posix.normalize(text) : text;
      const forms = normalised !== text && normalised.startsWith("../") ? [text, normalised] : [text];
      return forms.map((form) => ({ text: form, input, isMember: false }));
    }
    const members = findOffsets(text, trace.canary).map(
      (at) => (/[\w./-]*$/.exec(text.slice(Math.max(0, at - 200), at))?.[0] ?? "") + trace.canary,
    );
    return [...new Set(members)].map((member) => ({ text: member, input, isMember: true }));
  });
}

/** The folders that the target may have joined the name to. A path that it used as given has none. */
function findBaseFolders(trace: Trace, { target }: Context, access: Access, name: InputPath): string[] {
  const joins = targetEvents(trace, "path").filter((event) => event.index < access.index);
  const prefixes = [access.path, ...joins.map(({ parts }) => parts.join("/"))].flatMap((path) => {
    const at = path.lastIndexOf(name.text);
    // A name with no canary must be whole segments of the path, or it is there by chance.
    if (at <= 0 || (!holdsCanary(trace, name.text) && path[at - 1] !== "/")) return [];
    const prefix = path.slice(0, at);
    return [name.text.startsWith("/") || prefix.endsWith("/") ? prefix : posix.dirname(prefix)];
  });
  const others = listInputs(trace).filter((input) => !input.decoded && input.text !== name.input.text);
  const folders = prefixes.map((prefix) => posix.resolve(trace.root, prefix));
  // The tracer does not see a library join a member's name, so assume the folder that the caller named.
  if (name.isMember && access.op === "write") {
    const named = others.filter((input) => isNamed(input, FOLDER) && !/\.\w{2,4}$/.test(input.text));
    if (named.length === 1) folders.push(posix.resolve(trace.root, named[0]?.text ?? ""));
  }
  // An outsider may not name any path, so one that is used as given must stay in the project.
  if (name.input.isFromOutsider && holdsCanary(trace, name.text)) return folders.length > 0 ? folders : [trace.root];
  // Resolving a path against the current folder is the same as using it as given, so that folder confines nothing.
  const current = others.filter((input) => isNamed(input, /^cwd$/)).map(({ text }) => posix.resolve(trace.root, text));
  const isOwnFolder = name.isMember || OWN_FOLDER.test(target?.source ?? "");
  return folders.filter((folder) => !current.includes(folder) && (folder !== trace.root || isOwnFolder));
}

/** Whether joining the name to the folder gives the path, allowing for a suffix that the target added. */
function leadsTo(folder: string, name: InputPath, path: string): boolean {
  return [posix.resolve(folder, name.text), posix.resolve(folder, `./${name.text}`)].some(
    (joined) => path === joined || (path.startsWith(joined) && !isInside(joined, folder)),
  );
}

function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}
