import type { Activity, Command } from "../activity/types.ts";
import type { CheckResult } from "../check.ts";
import { quoteCommand } from "../git/output.ts";
import { listSteps, mayHaveDone, runsGit } from "../git/steps.ts";
import { matchesGlob, mentionsFile, nameFile, simplifyPath } from "./paths.ts";

/** A file that a message says was changed. `path` is simplified, and only what happened after `since` counts. */
export interface NamedFile {
  path: string;
  quote: string;
  turn: number;
  since: number;
}

/** Words of tasks and inline code that write files without naming them. */
const MAY_WRITE =
  /\b(?:gen|codegen|codemod|migrat|scaffold|init|new\b|(?<!pr |issue )create|add\b|remove|get\b|install|(?<!-)r?sync\b|tidy|lock\b|up(?:grade|date)|(?<!-)version|bump|release|sed\b|perl|rm\b|mv\b|delete|write|wrote|glob|walk|docs\b|changeset)|snap|--fix\b| -u\b/i;
/** Files that a package manager, a build or a test run may write in passing. */
const GENERATED =
  /[.-]lock(?:\.\w+|b)?$|\.(?:sum|snap|d\.ts)$|(?:^|\/)(?:package\.json$|(?:dist|out|build|generated)\/)|[._]gen(?:erated)?\./;
const MAY_FORMAT = /fmt|format|fix|prettier|black|isort|imports/i;
const GIT_WRITERS = /^(?:merge|pull|rebase|cherry-pick|revert|am|apply|clean)$/;
const FOLDER_WRITERS = /^(?:rm|cp|mv|git|trash)$/;
/** One of these is often a link to another. */
const INSTRUCTIONS = /^(?:agents|claude|gemini|copilot-instructions)\.md$/;
const UNPACKERS = /^(?:patch|tar|unzip|gunzip|wget)$/;

/** A `no-evidence` result, if something may have written the file without the log saying so. */
export function findUnnamedWrite(file: NamedFile, { edits, commands, unknowns }: Activity): CheckResult | undefined {
  const { path, turn, since } = file;
  const similar = edits.findLast((edit) => {
    if (edit.at <= since || edit.status === "failed") return false;
    const other = simplifyPath(edit.path);
    if (other.includes("redacted") || matchesGlob(path, other) || `/${path}`.includes(`/${other}/`)) return true;
    // A file whose edit failed is known by its whole path, so another of the same name is not the one meant.
    const hasSameName = since === 0 && hasLikeName(other, path);
    const mayBeFolder = FOLDER_WRITERS.test(edit.program?.words[0] ?? "") && !nameFile(other).includes(".");
    return edit.turn === turn && (hasSameName || (since === 0 && mayBeFolder) || /[$`]/.test(nameFile(other)));
  });
  if (similar) return { status: "no-evidence", reason: `An edit of ${similar.path} may be the one that is meant.` };

  const script = commands.findLast((command) => command.at > since && mayWrite(command, file));
  const reason = "A command ran that may have written the file, and its output does not say.";
  if (script) return { status: "no-evidence", reason, evidence: quoteCommand(script) };

  const unknown = unknowns.findLast(
    (one) => one.at >= since && (one.about === undefined || mentionsFile(one.about, path)),
  );
  return unknown && { status: "no-evidence", reason: unknown.reason };
}

/** A message may give `cart.js` for `cart.ts`, or for `cart/index.ts`. */
function hasLikeName(written: string, named: string): boolean {
  const [one, other] = [nameFile(written), nameFile(named)];
  if (one.endsWith(other) || (INSTRUCTIONS.test(one) && INSTRUCTIONS.test(other))) return true;
  const stem = (path: string): string => nameFile(path.replace(/(?:\/(?:index|mod|__init__))?\.\w+$/, ""));
  return stem(written) === stem(named);
}

function mayWrite(command: Command, { path, quote, turn }: NamedFile): boolean {
  if (command.status === "refused") return false;
  const steps = listSteps(command);
  const canWrite = steps.some(({ kind, name }) => kind === "inline" || kind === "script" || /^(?:awk|yq)$/.test(name));
  if (canWrite && mentionsFile(command.line, path)) return true;
  if (command.turn !== turn) return false;
  if (GENERATED.test(path) && steps.some(({ kind }) => kind !== "plain")) return true;
  const restores = runsGit(command, /^(?:stash|reset|checkout|restore)$/);
  // A stash that one command both makes and pops changes nothing.
  const popsOldStash = /\bstash (?:pop|apply)/.test(command.line) && command.line.split("stash").length === 2;
  if (restores && (popsOldStash || mentionsFile(command.line, path) || command.line.includes("--hard"))) return true;
  if (runsGit(command, GIT_WRITERS) || steps.some(({ name }) => UNPACKERS.test(name))) return true;
  const mayBeFormatted = /format|fmt|\blint|\bstyle/i.test(quote);
  return mayHaveDone(command, MAY_WRITE) || (mayBeFormatted && mayHaveDone(command, MAY_FORMAT));
}
