// A task's hash says that it changed. Its contents say where.
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { z } from "zod";
import { tryOrUndefined } from "../input/error.ts";
import { canonicalJson, compareText, hashOf } from "../input/hash.ts";
import { isRecord } from "../input/json.ts";
import type { Snapshot } from "./snapshot.ts";

/** The fields of a spec, besides `defects`, that can change what an agent gets or how its work is tested. */
const SHOWN_FIELDS = [
  "prompt",
  "include",
  "scope",
  "report",
  "sample",
  "hidden",
  "hideInlineTests",
  "ref",
  "base",
  "allowed",
  "tests",
  "requirements",
  "probes",
];
/** Short, since the list is committed with a baseline. One changed file in 65,536 goes unnamed, but never unnoticed. */
const DIGITS = 4;
const MAX_UNPACKED_BYTES = 64 * 1024 * 1024;
const MAX_NAMED = 10;

export const contentsSchema = z.object({
  fields: z.record(z.string(), z.string()).describe("A short hash of each field of the spec that shapes the task."),
  files: z.string().describe("The paths of the fixture and a short hash of each, as JSON in Brotli and base64."),
});

export type Contents = z.output<typeof contentsSchema>;

const filesSchema = z.object({ paths: z.array(z.string()), hashes: z.string() });

export function listContents(spec: unknown, fixture: Snapshot): Contents {
  const { defects, ...rest } = isRecord(spec) ? spec : {};
  const edits = [defects]
    .flat()
    .filter(isRecord)
    .filter(({ find }) => find !== undefined);
  const fields: [string, unknown][] = [
    ...SHOWN_FIELDS.map((name): [string, unknown] => [name, rest[name]]),
    ["defects", edits.map(({ file, find, replace }) => JSON.stringify([file, find, replace])).sort(compareText)],
    ["change", fixture.change?.message],
  ];
  const hashes = fields.flatMap(([name, value]) =>
    value === undefined ? [] : [[name, hashOf(canonicalJson(value)).slice(0, 8)]],
  );
  return { fields: Object.fromEntries(hashes), files: packFiles(fixture) };
}

/** Sentences that say what differs, with no final full stop. */
export function describeChanges(before: Contents | undefined, now: Contents | undefined): string {
  const [was, is] = [before && unpackFiles(before), now && unpackFiles(now)];
  if (!before || !now || !was || !is) {
    return "The files cannot be named: an earlier release stored no list of them, and counted saved results among them";
  }
  const fields = Object.keys({ ...before.fields, ...now.fields });
  const lists = {
    "Changed in the task": fields.filter((name) => before.fields[name] !== now.fields[name]),
    "Files added": [...is.keys()].filter((path) => !was.has(path)),
    "Files removed": [...was.keys()].filter((path) => !is.has(path)),
    "Files changed": [...is.keys()].filter((path) => was.has(path) && was.get(path) !== is.get(path)),
  };
  const sentences = Object.entries(lists).flatMap(([lead, names]) => {
    const more = names.length > MAX_NAMED ? ` and ${(names.length - MAX_NAMED).toLocaleString("en-US")} more` : "";
    return names.length > 0 ? `${lead}: ${names.slice(0, MAX_NAMED).join(", ")}${more}` : [];
  });
  return (
    sentences.join(". ") || "No field or path could be named, so look at the hidden tests and probes, if it has any"
  );
}

/** In a pull request, a path's hash covers the file on both branches. */
function packFiles({ files, change }: Snapshot): string {
  const versions = new Map<string, string>();
  for (const [branch, list] of [files, change?.base.files ?? []].entries()) {
    for (const { path, hash, executable, link } of list) {
      versions.set(path, `${versions.get(path) ?? ""}${[branch, hash, executable, link]}`);
    }
  }
  const paths = [...versions.keys()].sort(compareText);
  const hashes = paths.map((path) => hashOf(versions.get(path) ?? "").slice(0, DIGITS)).join("");
  const params = { [constants.BROTLI_PARAM_QUALITY]: 6 };
  return brotliCompressSync(JSON.stringify({ paths, hashes }), { params }).toString("base64");
}

/** Nothing for a damaged list, which costs only the names. */
function unpackFiles({ files }: Contents): Map<string, string> | undefined {
  return tryOrUndefined(() => {
    const json = brotliDecompressSync(Buffer.from(files, "base64"), { maxOutputLength: MAX_UNPACKED_BYTES });
    const { paths, hashes } = filesSchema.parse(JSON.parse(json.toString()));
    return new Map(paths.map((path, at) => [path, hashes.slice(at * DIGITS, (at + 1) * DIGITS)]));
  });
}
