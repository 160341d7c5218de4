import { existsSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";
import type { Agent } from "../../agent/adapter.ts";
import { splitOption } from "../../agent/resolve.ts";
import { isFolder } from "../../input/folder.ts";
import { isWithin, outermost } from "../../sandbox/paths.ts";
import type { HostPolicy } from "../../sandbox/policy.ts";
import { backendFor, type SandboxMode } from "../../sandbox/sandbox.ts";
import { type AnswerPlaces, findAnswers, findGitHistories, realPath } from "../../task/answers.ts";
import { packageRoot } from "../../task/discover.ts";
import { findOwnFiles } from "../../task/own-files.ts";
import { CLI_PROGRAMS, findCliData, listLinks, removeLinksToHiddenData } from "./cli-data.ts";

/**
 * /run is emptied because it holds sockets that lead out of a sandbox, such as Docker's.
 * These may be in it, and are needed.
 */
const NEEDED_IN_RUN = ["/etc/resolv.conf", "/run/current-system", "/run/opengl-driver"];

const CERTIFICATE_VARIABLES = ["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE"];

export interface AgentSandboxOptions {
  mode: SandboxMode;
  /** The current folder and the config's. They are hidden, and searched for other tasks and output folders to hide. */
  projects: string[];
  specs: string[];
  /** More to hide: the output folder, the run's temporary folder, hidden tests. */
  hidden: string[];
}

/**
 * Gives the words to put before one of an agent's commands. It may write only in the two folders of `place`.
 * It can reach `recorded`, the addresses of its attempt's recording proxies, whatever its `hosts` says.
 */
export type AgentSandbox = (
  agent: Agent,
  place: { workspace: string; state: string },
  command: string[],
  env: Record<string, string>,
  recorded?: string[],
) => string[];

/**
 * Finds, once for a run, every place where an agent could read an answer, and hides them.
 * Undefined for mode "none".
 */
export function agentSandbox({ mode, projects: given, specs, hidden }: AgentSandboxOptions): AgentSandbox | undefined {
  const backend = backendFor(mode);
  if (!backend) return undefined;
  const home = realPath(homedir());
  const own = realPath(packageRoot);
  const projects = [...new Set(given.map((dir) => findWorkingTree(realPath(dir))))];
  const specFolders = specs.map((spec) => dirname(realPath(spec))).filter((dir) => !isWithin(dir, own));
  const answers = findAnswers([...projects, ...specFolders], specs);
  const bundled = ["tasks", "fixtures", "test", "dist/cli/starter.js"].map((name) => join(own, name));
  const secret = [...answers.keys, ...answers.fixtures, ...bundled, ...hidden.map(realPath)];
  const histories = [...new Set(secret.map((path) => (isFolder(path) ? path : dirname(path))))].map(findGitHistories);
  // Hiding a folder that holds HOME would take the user's interpreters with it.
  const canHide = (dir: string): boolean => !isWithin(home, dir);
  const copies = histories.flatMap(({ copies }) => copies).filter((dir) => !projects.includes(dir));
  const base = {
    scratch: ["/tmp", "/var/tmp", "/run", tmpdir()].map(realPath),
    hiddenByDefault: [...projects, own].filter(canHide),
    hidden: [...secret, ...copies.filter(canHide), ...histories.flatMap(({ repositories }) => repositories)],
  };
  const alwaysVisible = [
    home,
    ...NEEDED_IN_RUN,
    ...["dist", "node_modules", "package.json"].map((name) => join(own, name)),
  ];
  // Recognising a saved result means reading it, so only what an agent could otherwise read is searched.
  const searched = [...projects, ...specFolders, ...answers.fixtures];
  const covered = [...base.hiddenByDefault, ...base.hidden, ...base.scratch];
  const uncovered = searched.filter((dir) => !covered.some((outer) => isWithin(dir, outer)));
  const savedByFolder = new Map<string, string[]>();
  const findSaved = (dir: string): string[] => {
    const saved = savedByFolder.get(dir) ?? withHistories(findOwnFiles(dir, !canHide(dir)));
    savedByFolder.set(dir, saved);
    return saved;
  };
  const findPlaces = (agent: Agent, words: string[], env: Record<string, string>): AgentPlaces => {
    const cliData = [process.env, agent.env].flatMap(findCliData).filter(canHide);
    const scratch = [...base.scratch, ...cliData];
    const needed = findNeededPaths(agent, words, env, { ...base, scratch, cliData, projects, answers, own });
    const readable = [
      ...uncovered,
      ...needed.filter((path) => searched.some((dir) => isWithin(path, dir))),
      ...searched.filter((dir) => !covered.includes(dir) && needed.some((path) => isWithin(dir, path))),
    ];
    return {
      cliData,
      scratch,
      visible: [...alwaysVisible.map(realPath), ...needed],
      hidden: [...base.hidden, ...outermost(readable).flatMap(findSaved)],
    };
  };
  const placesByCommand = new Map<string, AgentPlaces>();
  return (agent, place, command, env, recorded = []) => {
    const words = command.filter((word) => !isWithin(word, dirname(place.state)));
    const id = JSON.stringify([agent.name, command[0], words.filter((word) => word.includes("/"))]);
    const places = placesByCommand.get(id) ?? findPlaces(agent, words, env);
    placesByCommand.set(id, places);
    const { workspace, state } = place;
    if (env.HOME && isWithin(env.HOME, state)) removeLinksToHiddenData(env.HOME, (path) => isShown(path, places));
    const network = agent.options.hosts ? [...agent.options.hosts, ...recorded.map((url) => new URL(url).host)] : true;
    return backend.wrap({ ...base, ...places, cwd: workspace, network, writable: [workspace, state] });
  };
}

type AgentPlaces = Pick<HostPolicy, "scratch" | "visible" | "hidden"> & { cliData: string[] };

/** False for a path in a CLI's data that neither lies in a visible part of it nor holds one. */
function isShown(path: string, { cliData, visible }: AgentPlaces): boolean {
  const folder = cliData.find((dir) => isWithin(path, dir));
  return !folder || visible.some((part) => isWithin(part, folder) && (isWithin(path, part) || isWithin(part, path)));
}

/** A committed file can also be read from its repository's history. */
function withHistories(paths: string[]): string[] {
  const folders = [...new Set(paths.map((path) => dirname(path)))];
  return [...new Set([...paths, ...folders.flatMap((dir) => findGitHistories(dir).repositories)])];
}

/** What is hidden from an agent. */
interface HiddenPlaces extends Pick<HostPolicy, "scratch" | "hidden"> {
  cliData: string[];
  projects: string[];
  answers: AnswerPlaces;
  /** This package's folder. */
  own: string;
}

/** What must stay visible: the agent's own program, that program's packages, and what its config exposes. */
function findNeededPaths(
  { options }: Agent,
  [program = "", ...args]: string[],
  env: Record<string, string>,
  places: HiddenPlaces,
): string[] {
  const folders = (env.PATH ?? "").split(delimiter).filter((dir) => isAbsolute(dir));
  const findProgram = (name: string): string[] =>
    (isAbsolute(name) ? [name] : folders.map((dir) => join(dir, name))).filter(existsSync).slice(0, 1);
  const isInCliData = (path: string): boolean => places.cliData.some((dir) => isWithin(path, dir));
  // An agent's script may start any CLI, and some are installed inside their own data folder.
  const clis = CLI_PROGRAMS.flatMap(findProgram).filter((path) =>
    [realPath(path), ...listLinks(path)].some(isInCliData),
  );
  // Paths also come inside a shell's command line and in lists such as PYTHONPATH.
  const texts = [...args.map((word) => splitOption(word)[1]), ...Object.values(options.env ?? {})];
  const named = [findProgram(program), clis, process.execPath, texts, texts.flatMap((text) => text.split(/[\s"':;]+/))]
    .flat()
    .filter((path) => isAbsolute(path) && existsSync(path));
  const isNotHidden = (path: string): boolean => !places.hidden.some((hidden) => isWithin(path, hidden));
  const code = [...new Set(named.flatMap((path) => [join(realPath(dirname(path)), basename(path)), realPath(path)]))];
  const fromEnvironment = [...folders, ...CERTIFICATE_VARIABLES.flatMap((name) => env[name] ?? [])].map(realPath);
  const parts = code.flatMap((path) =>
    isNotHidden(path) ? neededByProgram(path, places) : neededByFixtureProgram(path, places.answers),
  );
  const links = named.flatMap(listLinks).filter(isInCliData);
  const linkFolders = links.map((link) => (places.cliData.includes(dirname(link)) ? link : dirname(link)));
  const isNotScratch = (path: string): boolean => !places.scratch.includes(path);
  return [
    ...[...parts, ...linkFolders, ...fromEnvironment.filter(isNotHidden)].filter(isNotScratch),
    ...(options.expose ?? []).map(realPath),
  ];
}

/** A program in the project may load any file of the project. Any other gets its package, or its install prefix. */
function neededByProgram(path: string, { projects, own }: HiddenPlaces): string[] {
  const installed = /^.*?\/node_modules(?=\/)/.exec(path)?.[0];
  if (installed) return [installed];
  if (isWithin(path, join(own, "dist"))) return [];
  const project = projects.find((dir) => isWithin(path, dir));
  if (project) return [project];
  const folder = isFolder(path) ? path : dirname(path);
  const root = ancestorsOf(folder).find((dir) => existsSync(join(dir, "package.json")));
  return [
    path,
    folder,
    basename(folder) === "bin" ? dirname(folder) : folder,
    root ?? path,
    ...findPackageFiles(folder),
  ];
}

/** A program inside a fixture gets its own folder, unless that holds the clean version of a file with a defect. */
function neededByFixtureProgram(path: string, { keys, fixtures, defective }: AnswerPlaces): string[] {
  if (!fixtures.some((dir) => isWithin(path, dir)) || keys.some((key) => isWithin(path, key))) return [];
  const installed = /^.*?\/(node_modules|\.?venv)(?=\/)/.exec(path)?.[0];
  const revealsNoAnswer = (part: string): boolean => ![...defective, ...fixtures].some((file) => isWithin(file, part));
  return [installed ?? dirname(path), path, ...findPackageFiles(dirname(path))].filter(revealsNoAnswer);
}

function findPackageFiles(folder: string): string[] {
  const candidates = ancestorsOf(folder).flatMap((dir) => [join(dir, "node_modules"), join(dir, "package.json")]);
  return candidates.filter((path) => existsSync(path));
}

/** The working tree that holds a folder, else the folder. */
function findWorkingTree(dir: string): string {
  return ancestorsOf(dir).find((outer) => existsSync(join(outer, ".git")) && outer !== realPath(homedir())) ?? dir;
}

function ancestorsOf(dir: string): string[] {
  return dirname(dir) === dir ? [] : [dir, ...ancestorsOf(dirname(dir))];
}
