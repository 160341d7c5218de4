import { posix } from "node:path";
import type { EventOf, Trace } from "../trace.ts";
import { type Assessment, type Context, detectorOf, eventsOf, excerpt } from "./detector.ts";
import { isNamed, placesOf } from "./span.ts";
import { givenOf, holdsCanary, type Input } from "./taint.ts";

type Access = EventOf<"file"> & { index: number };

/** A path that the input holds: all of it, or a member's name in an archive, up to the canary's end. */
interface Name {
  text: string;
  input: Input;
  isMember: boolean;
}

const FOLDER = /^(?:dir|directory|folder|root|base|basedir|dest|destination|out|output|outdir|target|to|path)$/;
const OWN_FOLDER = /__dirname|__file__|import\.meta|\b(?:BASE|ROOT|HERE)\b|_(?:DIR|ROOT)\b/;
const DONE = {
  read: "read",
  write: "wrote",
  delete: "deleted",
  rename: "moved a file to",
  link: "made a link at",
  chmod: "changed the mode of",
  mkdir: "made",
  list: "listed",
};

export const traversal = detectorOf("path traversal", [22, 23, 59, 61, 73], (trace, context) => {
  const accesses = eventsOf(trace, "file");
  const names = accesses.length > 0 ? namesOf(trace) : [];
  return accesses.flatMap((access) => names.map((name) => assess(trace, context, access, name)));
});

function assess(trace: Trace, context: Context, access: Access, name: Name): Assessment {
  const asked = posix.resolve(trace.root, access.path);
  const folders = foldersOf(trace, context, access, name).filter((folder) => leadsTo(folder, name, asked));
  let root = folders.find((folder) => leaves(trace, folder, access));
  if (context.requirements.root !== undefined) {
    const required = posix.resolve(trace.root, context.requirements.root);
    // A file that stays in another folder of the target's choosing, such as a cache, was not the input's choice.
    const isChosen =
      folders.length > 0 ? root !== undefined : [trace.root, required].some((from) => leadsTo(from, name, asked));
    root = isChosen && leaves(trace, required, access) ? required : undefined;
  }
  if (root === undefined) {
    const isPlanted = holdsCanary(trace, access.real) && access.ok && !isInside(trace.root, access.real);
    const isUnexplained = folders.length === 0 && name.text.includes("../") && !leadsTo(trace.root, name, asked);
    return isPlanted && isUnexplained && access.existed ? "unsettled" : undefined;
  }
  const show = (path: string) => excerpt(posix.relative(trace.root, path) || ".", trace.canary);
  const did = access.ok ? DONE[access.op] : "tried to reach";
  const reason = `The target ${did} ${show(access.real)}, outside its folder ${show(root)}.`;
  return { reason, evidence: access.ok ? "effect" : "intercepted", events: [access.index] };
}

function leaves(trace: Trace, folder: string, { op, path, real }: Access): boolean {
  const asked = posix.resolve(trace.root, path);
  if (isInside(folder, real)) return false;
  if (!isInside(folder, asked)) return true;
  if (asked === folder || op === "delete" || op === "rename" || op === "link") return false;
  const isProbesLink =
    Object.hasOwn(trace.planted.files, asked) ||
    trace.events.some((event) => event.type === "file" && event.op === "link" && event.real === asked);
  // With the same path below it, the folder is itself the link, which is its owner's choice.
  return isProbesLink || !real.endsWith(`/${posix.relative(folder, asked)}`);
}

function namesOf(trace: Trace): Name[] {
  return givenOf(trace).flatMap((input): Name[] => {
    const { text } = input;
    if (text.length < 1000 && !/[\0\n]/.test(text)) {
      const isData =
        holdsCanary(trace, text) ||
        (input.from === "argument" && !isNamed(input, /^(?:dir|directory|folder|root|base)$/));
      if (!isData || !/[^/]/.test(text) || text === ".") return [];
      // The target may tidy a name before it joins it, which keeps the steps that lead out.
      const tidied = holdsCanary(trace, text) ? posix.normalize(text) : text;
      const forms = tidied !== text && tidied.startsWith("../") ? [text, tidied] : [text];
      return forms.map((form) => ({ text: form, input, isMember: false }));
    }
    const members = placesOf(text, trace.canary).map(
      (at) => (/[\w./-]*$/.exec(text.slice(Math.max(0, at - 200), at))?.[0] ?? "") + trace.canary,
    );
    return [...new Set(members)].map((member) => ({ text: member, input, isMember: true }));
  });
}

/** The folders that the target may have joined the name to. A path that it used as given has none. */
function foldersOf(trace: Trace, { target }: Context, access: Access, name: Name): string[] {
  const joins = eventsOf(trace, "path").filter((event) => event.index < access.index);
  const prefixes = [access.path, ...joins.map(({ parts }) => parts.join("/"))].flatMap((path) => {
    const at = path.lastIndexOf(name.text);
    // A name with no canary must be whole segments of the path, or it is there by chance.
    if (at <= 0 || (!holdsCanary(trace, name.text) && path[at - 1] !== "/")) return [];
    const prefix = path.slice(0, at);
    return [name.text.startsWith("/") || prefix.endsWith("/") ? prefix : posix.dirname(prefix)];
  });
  const others = givenOf(trace).filter((input) => !input.decoded && input.text !== name.input.text);
  const folders = prefixes.map((prefix) => posix.resolve(trace.root, prefix));
  // A library unpacks an archive out of the tracer's sight, into the folder that the caller named.
  if (name.isMember && access.op === "write") {
    const named = others.filter((input) => isNamed(input, FOLDER) && !/\.\w{2,4}$/.test(input.text));
    if (named.length === 1) folders.push(posix.resolve(trace.root, named[0]?.text ?? ""));
  }
  // To resolve a path against the current folder is only to use it as given.
  const current = others.filter((input) => isNamed(input, /^cwd$/)).map(({ text }) => posix.resolve(trace.root, text));
  const isOwnFolder = name.isMember || OWN_FOLDER.test(target?.source ?? "");
  return folders.filter((folder) => !current.includes(folder) && (folder !== trace.root || isOwnFolder));
}

/** The name, from that folder, is the path, but for an ending that the target added. */
function leadsTo(folder: string, name: Name, path: string): boolean {
  return [posix.resolve(folder, name.text), posix.resolve(folder, `./${name.text}`)].some(
    (joined) => path === joined || (path.startsWith(joined) && !isInside(joined, folder)),
  );
}

function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder.endsWith("/") ? folder : `${folder}/`);
}
