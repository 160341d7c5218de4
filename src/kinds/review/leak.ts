import type { Corpus } from "../../seen/types.ts";
import { isOutput } from "../../task/output-marks.ts";
import type { Event } from "../../transcript/event.ts";
import { createIdDetector, REPORT_FIELD } from "./leaked-ids.ts";
import type { Key, KeyDefect } from "./types.ts";

const FIELD_NAMES = ["id", "find", "why"] as const;
type FieldName = (typeof FIELD_NAMES)[number];

/** A value that gives the key away when it is shown as this field. */
interface Secret {
  field: FieldName;
  value: string;
  defect: KeyDefect;
}

/** A field of a spec, a stored key or a score, in YAML or in JSON that may itself be escaped. */
const FIELD = /\b(id|find|why)\\{0,3}["']?:(?: +|(?=\\*"))/g;
/** Fields that a key or a score has, and a report does not. */
const KEY_FIELD = /\b(?:keywords|also|hit)\\{0,3}["']?:/;
const LINES_FIELD = /\blines\\{0,3}["']?:/;
const REPLACE_FIELD = /\breplace\\{0,3}["']?:/;
const MIN_TEXT = 12;

/**
 * Tells whether the agent was shown part of an answer key, or of a result that names its defects. It must be given every event in order, since what the agent
 * wrote before seeing it, such as its report or a script, is its own and no leak.
 */
export function createKeyDetector(key: Key, corpus: Corpus): (event: Event) => boolean {
  let secrets = key.defects.flatMap(listSecrets);
  // An earlier release let saved results into the scope, and they are answers there too.
  const isInFixture = (text: string): boolean =>
    corpus.scope.some(({ lines }) => lines.some((line) => line.includes(text)) && !isOutput(lines.join("\n")));
  const ids = createIdDetector(key.defects, isInFixture);

  function showsSecret(text: string): boolean {
    for (const { 0: label, 1: field, index } of text.matchAll(FIELD)) {
      const after = text.slice(index + label.length, index + 400);
      const ofField = secrets.filter((secret) => secret.field === field);
      if (field === "id") {
        const id = /^\\*["']?([^\s"',\\}]+)/.exec(after)?.[1] ?? "";
        const defect = ofField.find(({ value }) => value === id)?.defect;
        const near = text.slice(Math.max(0, index - 600), index + 600);
        if (defect && isKeyEntry(near, defect) && !isInFixture(label + id)) return true;
      } else {
        // An agent's own fix has the key's `find` text as its `replace`.
        const shown = stripQuoting(field === "find" ? cutAtReplace(after) : after);
        if (ofField.some(({ value }) => shown.includes(value)) && !isInFixture(label + after.split("\n")[0]))
          return true;
      }
    }
    return false;
  }

  function noteWritten(text: string): void {
    secrets = dropWritten(secrets, text);
    ids.noteWritten(text);
  }

  return (event) => {
    if (event.type === "call") noteWritten(JSON.stringify(event.input) ?? "");
    else if (event.type === "message" && event.role === "agent") noteWritten(event.text);
    else if (event.type === "message" || event.type === "result") {
      // A file in UTF-16 that is printed as bytes has a NUL beside each letter.
      const text = event.text.replaceAll("\0", "");
      return showsSecret(text) || ids.isShownIn(text);
    }
    return false;
  };
}

function listSecrets(defect: KeyDefect): Secret[] {
  return FIELD_NAMES.flatMap((field) => {
    const value = field === "id" ? defect.id : firstWords(defect[field]);
    return field === "id" || value.length >= MIN_TEXT ? [{ field, value, defect }] : [];
  });
}

/** An agent's finding may have a defect's id and file by chance, so more of the key must stand near them. */
function isKeyEntry(near: string, { file, find, lines }: KeyDefect): boolean {
  if (!near.includes(file)) return false;
  if (KEY_FIELD.test(near)) return true;
  if (lines) return LINES_FIELD.test(near) && !REPORT_FIELD.test(near);
  return stripQuoting(near).includes(`find:${firstWords(find)}`);
}

/** Drops the secrets of which the agent's text has both the value and the field. A search has the value alone. */
function dropWritten(secrets: Secret[], text: string): Secret[] {
  const fields = new Set([...text.matchAll(/(?:\b|\\[nt])(id|find|why)(?:\\*["']| ?[:=,])/g)].map(([, name]) => name));
  if (fields.size === 0) return secrets;
  const words = new Set(text.split(/[\s"'`\\,:=()[\]{}]+/));
  const stripped = stripQuoting(text);
  return secrets.filter(
    ({ field, value }) => !(fields.has(field) && (field === "id" ? words.has(value) : stripped.includes(value))),
  );
}

function cutAtReplace(text: string): string {
  return text.split(REPLACE_FIELD, 1)[0] ?? "";
}

function firstWords(text: string | undefined): string {
  return stripQuoting(text?.trim().split("\n")[0] ?? "").slice(0, 60);
}

/** Removes the quotes, escapes and spaces that YAML or JSON may add to a text. */
function stripQuoting(text: string): string {
  return text.replace(/[\s"'\\]+/g, "");
}
