import { closeSync, constants, fstatSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { Sink } from "../../agent/adapter.ts";
import { watchLentSecrets } from "../../agent/login/secrets.ts";
import { type Masker, maskText, openMasker } from "../../agent/secrets.ts";
import { runProcess } from "../../sandbox/process.ts";
import { WIRE_LOG } from "../../wire/log.ts";
import { exemptLoopback, openRecorder } from "./recorder.ts";

/** For all the raw output of one attempt. */
export const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

const STORE_NAMES = ["attempt.json", "score.json", "terms.json", "prompt.md", "written", "tries", "judgements"];

/** A shell and npm set these to the project, where the tasks are. Some CLIs would also take them for the workspace. */
const PROJECT_VARIABLES = /^(OLDPWD|INIT_CWD|npm_package_json|npm_config_local_prefix)$/;

const TAIL_BYTES = 2000;
const TAIL_LINES = 10;

export interface SinkOptions {
  dir: string;
  workspace: string;
  secrets: string[];
  signal: AbortSignal;
  /** Called once. Nothing more is written, and the caller is expected to abort `signal`. */
  onOverflow(): void;
  /** Called once, when a file cannot be written. The caller is expected to abort `signal` here too. */
  onWriteError(error: Error): void;
  maxBytes?: number;
  /** The agent's environment, which says how a recorded server is reached. */
  env?: Record<string, string>;
  /** Whether the task's own files hold a text, which is then not taken for a secret. */
  isInTask?(text: string): boolean;
  /**
   * Gives the sandbox's command to put before a program, and the environment that the program needs there. `recorded`
   * holds the recording proxies' addresses, which the program must be able to reach.
   */
  confine?(
    command: string[],
    env: Record<string, string>,
    recorded: string[],
  ): { wrapper: string[]; env: Record<string, string> };
}

export interface OpenSink extends Sink {
  mask(text: string): string;
  /** The exit status of the last program that was run, if it had one. */
  lastExitCode(): number | null;
  /** Makes sure that the wire log exists, even if nothing is sent. */
  startWireLog(): void;
  hasWireLog(): boolean;
  /** Writes what the maskers still hold. Later writes are dropped, so a finished attempt keeps its bytes. */
  close(): void;
}

/** Everything that an adapter stores or starts goes through this, which masks secrets and bounds the output. */
export function openSink(options: SinkOptions): OpenSink {
  const { dir, env = {}, isInTask = () => false } = options;
  const secrets = [...options.secrets];
  const stopWatching = watchLentSecrets((lent) => secrets.push(...lent.filter((each) => !secrets.includes(each))));
  const files = new Map<string, { fd: number; masker: Masker }>();
  const mask = (text: string): string => maskText(text, secrets);
  let room = options.maxBytes ?? MAX_OUTPUT_BYTES;
  let exitCode: number | null = null;
  let state: "open" | "full" | "broken" | "closed" = "open";
  let hasWireLog = false;
  const recorder = openRecorder({ env, secrets, isInTask, write: writeWireLog });

  function writeWireLog(text: string): void {
    hasWireLog = true;
    append(resolve(dir, WIRE_LOG), text);
  }

  function reportingErrors(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (state === "broken") return;
      state = "broken";
      options.onWriteError(error as Error);
    }
  }

  function put(fd: number, bytes: Buffer): void {
    if (state !== "open") return;
    writeFileSync(fd, bytes.subarray(0, room));
    room -= bytes.length;
    if (room >= 0) return;
    state = "full";
    options.onOverflow();
  }

  function append(path: string, data: string | Uint8Array): void {
    if (state === "closed" || state === "broken") return;
    reportingErrors(() => {
      let file = files.get(path);
      if (!file) {
        mkdirSync(dirname(path), { recursive: true });
        file = { fd: openSync(path, "a"), masker: openMasker(secrets) };
        files.set(path, file);
      }
      if (state === "open") put(file.fd, file.masker.push(typeof data === "string" ? Buffer.from(data) : data));
    });
  }

  function finish(path: string): void {
    const file = files.get(path);
    if (!file) return;
    files.delete(path);
    reportingErrors(() => put(file.fd, file.masker.end()));
    reportingErrors(() => closeSync(file.fd));
  }

  return {
    mask,
    lastExitCode: () => exitCode,
    startWireLog: () => writeWireLog(""),
    hasWireLog: () => hasWireLog,
    record(upstream) {
      writeWireLog("");
      return recorder.record(upstream);
    },
    write: (name, data) => append(outputPath(dir, name), data),
    keep(name, source) {
      const path = outputPath(dir, name);
      reportingErrors(() => {
        for (const chunk of readChunks(source)) {
          append(path, chunk);
          if (state !== "open") break;
        }
      });
      finish(path);
    },
    pathOf(name) {
      const path = outputPath(dir, name);
      finish(path);
      return path;
    },
    async exec({ command, env: given, stdin, stdout = "stdout.log" }) {
      const kept = Object.fromEntries(Object.entries(given).filter(([name]) => !PROJECT_VARIABLES.test(name)));
      const env = { ...(recorder.addresses.length > 0 ? exemptLoopback(kept) : kept), PWD: options.workspace };
      const [out, err] = [outputPath(dir, stdout), outputPath(dir, "stderr.log")];
      const paths = [out, err, outputPath(dir, "stdout.log")];
      for (const path of paths) append(path, "");
      const tail = openTail(secrets);
      const { code, description } = await runProcess({
        command,
        ...(options.confine?.(command, env, recorder.addresses) ?? { env }),
        stdin,
        cwd: options.workspace,
        signal: options.signal,
        onStdout: (chunk) => append(out, chunk),
        onStderr(chunk) {
          append(err, chunk);
          tail.push(chunk);
        },
      });
      for (const path of paths) finish(path);
      exitCode = code;
      return { code, description: mask(description), stderr: tail.end() };
    },
    close() {
      stopWatching();
      recorder.close();
      for (const path of files.keys()) finish(path);
      state = "closed";
    },
  };
}

/** The name under which an adapter's file is stored. Only the proxy's own record may be called `wire.jsonl`. */
export function chooseStoredName(name: string): string {
  const file = basename(resolve(name));
  return file.toLowerCase() === WIRE_LOG ? join(name, "..", `agent-${file}`) : name;
}

function outputPath(dir: string, name: string): string {
  const inside = relative(dir, resolve(dir, chooseStoredName(name)));
  const top = (inside.split(sep)[0] ?? "").toLowerCase();
  if (isAbsolute(name) || isAbsolute(inside) || ["", "..", WIRE_LOG, ...STORE_NAMES].includes(top)) {
    throw new Error(`"${name}" cannot name raw output: it leaves the attempt's folder or belongs to the store.`);
  }
  return resolve(dir, inside);
}

/** Nothing for a link, a pipe, a device or a missing file, and at least one chunk for a regular file. */
function* readChunks(path: string): Generator<Buffer> {
  let fd: number;
  try {
    fd = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  } catch {
    return;
  }
  try {
    if (!fstatSync(fd).isFile()) return;
    const buffer = Buffer.allocUnsafe(64 * 1024);
    for (let length = 1; length > 0; ) {
      length = readSync(fd, buffer);
      yield buffer.subarray(0, length);
    }
  } finally {
    closeSync(fd);
  }
}

/** Masks before it cuts, because a cut could leave half of a secret. */
function openTail(secrets: string[]): { push(chunk: Buffer): void; end(): string } {
  const masker = openMasker(secrets);
  let tail = Buffer.alloc(0);
  const add = (bytes: Buffer): void => {
    tail = Buffer.concat([tail, bytes.subarray(-TAIL_BYTES)]).subarray(-TAIL_BYTES);
  };
  return {
    push: (chunk) => add(masker.push(chunk)),
    end() {
      add(masker.end());
      return tail.toString().trimEnd().split(/\r?\n/).slice(-TAIL_LINES).join("\n");
    },
  };
}
