import { existsSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import type { Agent } from "../agent/adapter.ts";
import { partsOf } from "../agent/resolve.ts";
import { isFolder } from "../input/folder.ts";
import { confinement, isWithin, type View } from "../sandbox/sandbox.ts";
import { type AnswerPlaces, findAnswers, historiesOf, realPath } from "../task/answers.ts";
import { packageRoot } from "../task/discover.ts";
import type { Place } from "./local/workspace-pool.ts";

/** A user who wrote a task with an agent's help has its key in that agent's history. */
const HISTORIES = [".claude/projects", ".claude/file-history", ".codex/sessions", ".gemini/tmp"];

/** Under /run lie sockets that lead out of a sandbox, such as Docker's, and also these. */
const NEEDED_IN_RUN = ["/etc/resolv.conf", "/run/current-system", "/run/opengl-driver"];

const CERTIFICATES = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE"];

/** Where the answers of a run lie. */
export interface Sealed {
  /** The current folder and the config's. */
  projects: string[];
  specs: string[];
  /** More to hide: the output folder, the run's temporary folder, hidden tests. */
  more: string[];
}

/** Gives the words that confine one of an agent's programs to its place. */
export type Seal = (agent: Agent, place: Place, command: string[], env: Record<string, string>) => string[];

/** Works out once what no agent may see. */
export function openSeal({ projects: given, specs, more }: Sealed): Seal {
  const home = realPath(homedir());
  const own = realPath(packageRoot);
  const projects = [...new Set(given.map((dir) => topOf(realPath(dir))))];
  const specFolders = specs.map((spec) => dirname(realPath(spec))).filter((dir) => !isWithin(dir, own));
  const answers = findAnswers([...projects, ...specFolders], specs);
  const bundled = ["tasks", "fixtures", "test", "dist/cli/starter.js"].map((name) => join(own, name));
  const secret = [...answers.keys, ...answers.fixtures, ...bundled, ...more.map(realPath)];
  const histories = [...new Set(secret.map((path) => (isFolder(path) ? path : dirname(path))))].map(historiesOf);
  // Hiding a folder that holds HOME would take the user's interpreters with it.
  const isNarrow = (dir: string): boolean => !isWithin(home, dir);
  const copies = histories.flatMap(({ copies }) => copies).filter((dir) => !projects.includes(dir));
  const base = {
    scratch: ["/tmp", "/var/tmp", "/run", tmpdir(), ...HISTORIES.map((name) => join(home, name))].map(realPath),
    veiled: [...projects, own].filter(isNarrow),
    hidden: [...secret, ...copies.filter(isNarrow), ...histories.flatMap(({ repositories }) => repositories)],
  };
  const always = [home, ...NEEDED_IN_RUN, ...["dist", "node_modules", "package.json"].map((name) => join(own, name))];
  const known = new Map<string, string[]>();
  return (agent, place, command, env) => {
    const words = command.filter((word) => !isWithin(word, dirname(place.state)));
    const id = JSON.stringify([agent.name, command[0], words.filter((word) => word.includes("/"))]);
    const shown = known.get(id) ?? [
      ...always.map(realPath),
      ...shownFor(agent, words, env, { ...base, projects, answers, own }),
    ];
    known.set(id, shown);
    const view: View = { ...base, shown, writable: [place.workspace, place.state] };
    return confinement(view, place.workspace);
  };
}

interface Ground extends Pick<View, "scratch" | "hidden"> {
  projects: string[];
  answers: AnswerPlaces;
  own: string;
}

/** An agent's own program, that program's packages, and what its config exposes. */
function shownFor(
  { options }: Agent,
  [program = "", ...args]: string[],
  env: Record<string, string>,
  ground: Ground,
): string[] {
  const folders = (env.PATH ?? "").split(delimiter).filter((dir) => isAbsolute(dir));
  const found = isAbsolute(program) ? program : folders.map((dir) => join(dir, program)).find(existsSync);
  // Paths also come inside a shell's command line and in lists such as PYTHONPATH.
  const texts = [...args.map((word) => partsOf(word)[1]), ...Object.values(options.env ?? {})];
  const named = [found ?? [], process.execPath, texts, texts.flatMap((text) => text.split(/[\s"':;]+/))]
    .flat()
    .filter((path) => isAbsolute(path) && existsSync(path));
  const isOpen = (path: string): boolean => !ground.hidden.some((hidden) => isWithin(path, hidden));
  const code = [...new Set(named.flatMap((path) => [join(realPath(dirname(path)), basename(path)), realPath(path)]))];
  const incidental = [...folders, ...CERTIFICATES.flatMap((name) => env[name] ?? [])].map(realPath);
  const parts = code.flatMap((path) => (isOpen(path) ? openly(path, ground) : inFixture(path, ground.answers)));
  const isShowable = (path: string): boolean => !ground.scratch.includes(path);
  return [...[...parts, ...incidental.filter(isOpen)].filter(isShowable), ...(options.expose ?? []).map(realPath)];
}

/** A program in the project may load any of it. One elsewhere gets its package, or the prefix that it is installed in. */
function openly(path: string, { projects, own }: Ground): string[] {
  const installed = /^.*?\/node_modules(?=\/)/.exec(path)?.[0];
  if (installed) return [installed];
  if (isWithin(path, join(own, "dist"))) return [];
  const project = projects.find((dir) => isWithin(path, dir));
  if (project) return [project];
  const folder = isFolder(path) ? path : dirname(path);
  const root = ancestorsOf(folder).find((dir) => existsSync(join(dir, "package.json")));
  return [path, basename(folder) === "bin" ? dirname(folder) : folder, root ?? path, ...packagesOf(folder)];
}

/** A program that lies in a fixture gets its own folder, unless the clean form of a defect is there too. */
function inFixture(path: string, { keys, fixtures, defective }: AnswerPlaces): string[] {
  if (!fixtures.some((dir) => isWithin(path, dir)) || keys.some((key) => isWithin(path, key))) return [];
  const installed = /^.*?\/(node_modules|\.?venv)(?=\/)/.exec(path)?.[0];
  const isHarmless = (part: string): boolean => ![...defective, ...fixtures].some((file) => isWithin(file, part));
  return [installed ?? dirname(path), path, ...packagesOf(dirname(path))].filter(isHarmless);
}

function packagesOf(folder: string): string[] {
  const candidates = ancestorsOf(folder).flatMap((dir) => [join(dir, "node_modules"), join(dir, "package.json")]);
  return candidates.filter((path) => existsSync(path));
}

/** The working tree that holds a folder, else the folder. */
function topOf(dir: string): string {
  return ancestorsOf(dir).find((outer) => existsSync(join(outer, ".git")) && outer !== realPath(homedir())) ?? dir;
}

function ancestorsOf(dir: string): string[] {
  return dirname(dir) === dir ? [] : [dir, ...ancestorsOf(dirname(dir))];
}
