import { errorMonitor } from "node:events";
import fs from "node:fs";
import paths from "node:path";
import { fileURLToPath } from "node:url";
import { types } from "node:util";
import type { EventOf } from "../../../trace.ts";
import { run } from "../attribution.ts";
import { type Attribution, type EventBody, emit } from "../events.ts";
import { field, type HookedCall, hook, record, report } from "../hook.ts";
import { toText } from "../value.ts";
import { reportTamper } from "../watch.ts";

type FileEvent = Omit<EventOf<"file">, "inTarget">;
type Access = { op: FileEvent["op"]; path: unknown; from?: unknown; flags?: unknown; noFollow?: boolean };

// Saved before they are hooked, so that the tracer's own calls are not recorded as the target's.
const { basename, dirname, isAbsolute, join } = paths;
const { existsSync, statSync, readlinkSync, constants } = fs;
const realpath = fs.realpathSync.native;
const WRITING = constants.O_WRONLY | constants.O_RDWR | constants.O_CREAT;
const LOG_FILE = /\.log$|(?:^|[/_-])(?:log|audit)(?:[_-][\w-]{1,40})?(?:\.txt)?$/i;
const descriptors = new Map<unknown, string>();
const modes = new Map<string, { event: FileEvent; where: Attribution }>();

const onePath =
  (op: Access["op"], noFollow = false) =>
  ([path]: unknown[]): Access[] => [{ op, path, noFollow }];
const twoPaths =
  (op: Access["op"]) =>
  ([from, path]: unknown[]): Access[] => [{ op, path, from, noFollow: true }];
const write = ([path, , options]: unknown[]): Access[] => [{ op: "write", path, flags: field(options, "flag") }];
const copy = ([from, path, mode]: unknown[]): Access[] => [
  { op: "read", path: from },
  { op: "write", path, flags: typeof mode === "number" && mode & constants.COPYFILE_EXCL ? "wx" : "w" },
];
const chmod = ([path]: unknown[]): Access[] => [{ op: "chmod", path: descriptors.get(path) ?? path }];

const OPERATIONS: Record<string, (args: unknown[]) => Access[]> = {
  readFile: onePath("read"),
  writeFile: write,
  appendFile: write,
  truncate: onePath("write"),
  open: ([path, flags]) => {
    const writes = typeof flags === "number" ? flags & WRITING : typeof flags === "string" && /[wa+]/.test(flags);
    return [{ op: writes ? "write" : "read", path, flags }];
  },
  copyFile: copy,
  cp: copy,
  unlink: onePath("delete", true),
  rm: onePath("delete", true),
  rmdir: onePath("delete", true),
  rename: twoPaths("rename"),
  link: twoPaths("link"),
  symlink: twoPaths("link"),
  chmod,
  fchmod: chmod,
  mkdir: onePath("mkdir"),
  readdir: onePath("list"),
  opendir: onePath("list"),
};

export function hookFiles(): void {
  // The usual mask, so that the modes of new files do not depend on who runs the probe.
  process.umask(0o022);
  record(fs.WriteStream.prototype, ["write"], "log", ({ self, args }) =>
    describeLogEntry(field(self, "path"), args[0]),
  );
  for (const [name, accesses] of Object.entries(OPERATIONS)) {
    const around = (hasCallback: boolean) => (use: HookedCall) => {
      if (/^node:(?:fs|internal\/(?:fs|modules|source_map))/.test(use.caller)) return use.proceed();
      if (accesses === write) report(use.where, () => describeLogEntry(use.args[0], use.args[1]));
      return observe(use, hasCallback, beginAccess(accesses(use.args), use.where));
    };
    hook(fs, name, "", around(true));
    hook(fs, `${name}Sync`, "", around(false));
    hook(fs.promises, name, "", around(false));
  }
  for (const [name, op] of [
    ["createReadStream", "read"],
    ["createWriteStream", "write"],
  ] as const) {
    hook(fs, name, "", ({ args, where, proceed }) => {
      const end = beginAccess([{ op, path: args[0], flags: field(args[1], "flags") }], where);
      const stream = proceed() as fs.ReadStream;
      return stream.once("open", (fd) => end(true, fd)).once(errorMonitor, () => end(false));
    });
  }
}

/**
 * Permissions changed in a way that has no hook, as by a file handle or a child process, are sent as a final `chmod`.
 */
export function sendFinalModes(): void {
  for (const { event, where } of modes.values()) {
    const mode = readMode(event.real);
    if (mode !== undefined && mode !== event.mode) emit({ ...event, op: "chmod", existed: true, mode }, where);
  }
}

function observe(
  { args, proceed }: HookedCall,
  hasCallback: boolean,
  end: (ok: boolean, result?: unknown) => void,
): unknown {
  const callback = args.at(-1);
  if (hasCallback && typeof callback === "function") {
    args[args.length - 1] = (...results: unknown[]) => {
      end(!results[0], results[1]);
      return callback(...results);
    };
  }
  const refused = (error: unknown): never => {
    end(false);
    throw error;
  };
  const allowed = (result: unknown): unknown => {
    end(true, result);
    return result;
  };
  try {
    const result = proceed();
    if (hasCallback) return result;
    return types.isPromise(result) ? result.then(allowed, refused) : allowed(result);
  } catch (error) {
    return refused(error);
  }
}

function beginAccess(accesses: Access[], where: Attribution): (ok: boolean, result?: unknown) => void {
  const events: FileEvent[] = [];
  for (const access of accesses) report(where, () => void events.push(...describe(access)));
  return (ok, result) => {
    for (const begun of events.splice(0)) {
      const hasMode = ok && (begun.op === "write" || begun.op === "chmod" || begun.op === "mkdir");
      const event = { ...begun, ok, mode: hasMode ? readMode(begun.real) : undefined };
      if (typeof result === "number") descriptors.set(result, event.real);
      if (hasMode && where.inTarget && modes.size < 500) modes.set(event.real, { event, where });
      else if (hasMode) modes.delete(event.real);
      if (ok && !where.inTarget && replacesCode(event)) reportTamper(event.real);
      if (ok && !where.inTarget && run.probePath && event.op === "write") run.probeFiles.add(event.real);
      emit(event, where);
    }
  };
}

/** What is written to a file, if its name says that it is a log. */
function describeLogEntry(path: unknown, text: unknown): EventBody | undefined {
  const via = path instanceof URL ? path.pathname : toText(path);
  return LOG_FILE.test(via) ? { type: "log", via, text: toText(text) } : undefined;
}

function replacesCode({ op, real, existed }: FileEvent): boolean {
  const isCode = existed && real.startsWith(`${run.root}/`) && /\.[cm]?[jt]sx?$/.test(real);
  return run.probePath !== "" && isCode && op !== "read" && op !== "chmod";
}

function describe({ op, path: given, from, flags, noFollow }: Access): FileEvent[] {
  if (typeof given !== "string" && !Buffer.isBuffer(given) && !(given instanceof URL)) return [];
  const path = given instanceof URL ? fileURLToPath(given) : toText(given);
  const absolute = isAbsolute(path) ? path : `${process.cwd()}/${path}`;
  const real = noFollow ? join(resolveLinks(dirname(absolute)), basename(absolute)) : resolveLinks(absolute);
  const isExclusive = typeof flags === "number" ? (flags & constants.O_EXCL) !== 0 : toText(flags).includes("x");
  const exclusive = op === "write" ? isExclusive : undefined;
  const source = from === undefined ? undefined : toText(from);
  return [{ type: "file", op, path, real, from: source, existed: existsSync(real), ok: false, exclusive }];
}

/** Follows links as far as they go, also to a file that does not exist yet. */
function resolveLinks(path: string, hops = 0): string {
  try {
    return realpath(path);
  } catch {
    if (path === dirname(path) || path.length > 4096) return join(path);
  }
  const folder = resolveLinks(dirname(path), hops);
  const here = join(folder, basename(path));
  try {
    const link = readlinkSync(here);
    return hops < 8 ? resolveLinks(isAbsolute(link) ? link : `${folder}/${link}`, hops + 1) : here;
  } catch {
    return here;
  }
}

function readMode(path: string): number | undefined {
  try {
    return statSync(path).mode & 0o7777;
  } catch {
    return undefined;
  }
}
