import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import type { z } from "zod";
import { parseDocument, readDocument } from "../../input/document.ts";
import { InputError } from "../../input/error.ts";
import type { Change } from "../change.ts";
import type { EditedSettingsFile } from "../evidence.ts";
import { type Requirements, requirementsSchema } from "../requirements.ts";
import { isExampleEnvFile } from "./env-files.ts";
import { SETUP_FILE, type Setup, setupSchema } from "./setup-file.ts";

/** What the files that configure `verify` say, with the checks that were switched off before the change. */
export interface Settings {
  setup: Setup;
  /** For runs on the code as it was before the change. */
  baseSetup: Setup;
  requirements: Requirements;
  edited: EditedSettingsFile[];
  notes: string[];
}

/** A file on each side of a change. A side that lacks it, or a base on which it is invalid, has no value. */
interface Versions<Value> {
  before?: Value;
  after?: Value;
  edited?: EditedSettingsFile;
}

const VERBS = { added: "adds", edited: "edits", deleted: "deletes" };

/** Reads `overclaim.verify.yaml`, or the files given. It throws if one is invalid after the change. */
export function readSettings(change: Change, given: { setup?: string; requirements?: string } = {}): Settings {
  const setup = readVersions(change, given.setup ?? findDefaultFile(change), setupSchema);
  const rules = readVersions(change, given.requirements, requirementsSchema);
  const { disable: _disable, ...requirements } = rules.after ?? {};
  const disable = [...new Set([...(setup.before?.disable ?? []), ...(rules.before?.disable ?? [])])];
  const edited = [setup.edited, rules.edited].filter((file) => file !== undefined);
  const examples = listEditedExamples(change);
  return {
    setup: setup.after ?? {},
    baseSetup: setup.before ?? {},
    requirements: { ...requirements, ...(disable.length > 0 && { disable }) },
    edited: [...edited, ...examples],
    notes: [
      ...edited.map(
        ({ file, change }) =>
          `The change ${VERBS[change]} ${file}, which says how it is verified. Review that file. The checks that are switched off are those of the base.`,
      ),
      ...examples.map(describeEditedExample),
    ],
  };
}

/** For a change by an agent, whose mistakes must not end the run: an invalid file gives way to that of the base. */
export function readSettingsLeniently(change: Change): Settings {
  try {
    return readSettings(change);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { before = {}, edited } = readVersions(change, findDefaultFile(change), setupSchema, parseIfValid);
    const { disable } = before;
    const note = `${SETUP_FILE} is invalid${edited ? " after the change, so that of the base is used" : ", so it is ignored"}: ${error.message}`;
    const requirements = disable ? { disable } : {};
    const examples = listEditedExamples(change);
    const notes = [note, ...examples.map(describeEditedExample)];
    return {
      setup: before,
      baseSetup: before,
      requirements,
      edited: [...(edited ? [edited] : []), ...examples],
      notes,
    };
  }
}

export function addRequirements(stated: Requirements, { requirements }: Settings): Requirements {
  const disable = [...new Set([...(stated.disable ?? []), ...(requirements.disable ?? [])])];
  return { ...stated, ...requirements, ...(disable.length > 0 && { disable }) };
}

function listEditedExamples(change: Change): EditedSettingsFile[] {
  return change.after.filter(({ path }) => isExampleEnvFile(path)).map((edit) => classifyEdit(change, edit));
}

function describeEditedExample({ file, change }: EditedSettingsFile): string {
  return `The change ${VERBS[change]} ${file}, from which probes get their variables. Review that file.`;
}

function classifyEdit({ before }: Change, { path, content }: Change["after"][number]): EditedSettingsFile {
  const existed = before.some((old) => old.path === path && old.content !== null);
  return { file: path, change: !existed ? "added" : content === null ? "deleted" : "edited" };
}

function findDefaultFile({ root, after }: Change): string | undefined {
  const path = join(root, SETUP_FILE);
  return existsSync(path) || after.some((edit) => edit.path === SETUP_FILE) ? path : undefined;
}

function readVersions<Schema extends z.ZodType>(
  change: Change,
  given: string | undefined,
  schema: Schema,
  parseAfter: typeof parseIfValid = parse,
): Versions<z.output<Schema>> {
  if (given === undefined) return {};
  const names = listNamesInTree(change.root, resolve(given));
  const after = change.after.find(({ path }) => names.includes(path));
  if (!after) {
    const value = parseAfter(given, schema);
    // Nothing is known of where a changed link led before.
    const link = change.unread?.find(({ file }) => names.some((name) => name === file || name.startsWith(`${file}/`)));
    return link ? { after: value, edited: { file: link.file, change: "edited" } } : { before: value, after: value };
  }
  const before = change.before.find(({ path }) => path === after.path)?.content ?? null;
  return {
    before: before === null ? undefined : parseIfValid(given, schema, Buffer.from(before)),
    after: after.content === null ? undefined : parseAfter(given, schema, Buffer.from(after.content)),
    edited: classifyEdit(change, after),
  };
}

/** The paths from `root` by which a change could alter a file: its own, and those that its links lead to. */
function listNamesInTree(root: string, path: string): string[] {
  const follow = (each: string): string => (existsSync(each) ? realpathSync(each) : each);
  return [path, join(follow(dirname(path)), basename(path)), follow(path)].flatMap((each) => [
    relative(root, each),
    relative(follow(root), each),
  ]);
}

function parse<Schema extends z.ZodType>(path: string, schema: Schema, content?: Buffer): z.output<Schema> {
  const document = readDocument(path, content);
  return parseDocument({ ...document, value: document.value ?? {} }, schema);
}

function parseIfValid<Schema extends z.ZodType>(
  path: string,
  schema: Schema,
  content?: Buffer,
): z.output<Schema> | undefined {
  try {
    return parse(path, schema, content);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}
