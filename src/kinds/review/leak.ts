import type { Corpus } from "../../seen/types.ts";
import type { Event } from "../../transcript/event.ts";
import type { Key } from "./types.ts";

/** A field of a spec, a stored key or a score, in YAML or in JSON that may itself be escaped. */
const FIELD = /\b(id|find|why)\\{0,3}["']?: /g;
/** Other fields of a key. One must stand near an id, which alone could be chance. */
const KEY_WORDS = /\b(keywords|find|replace|hit|defects|lines)\\{0,3}["']?:/;
const MIN_TEXT = 12;

/** Tells whether a tool result shows part of an answer key, as opposed to an agent's own words for the same fault. */
export function createKeyDetector(key: Key, corpus: Corpus): (event: Event) => boolean {
  const quoted = (texts: (string | undefined)[]): string[] =>
    texts
      .map((text) => stripQuoting(text?.trim().split("\n")[0] ?? "").slice(0, 60))
      .filter((text) => text.length >= MIN_TEXT);
  const texts = { find: quoted(key.defects.map(({ find }) => find)), why: quoted(key.defects.map(({ why }) => why)) };
  const files = new Map(key.defects.map(({ id, file }) => [id, file]));
  const isInFixture = (text: string): boolean =>
    corpus.scope.some(({ lines }) => lines.some((line) => line.includes(text)));
  return (event) => {
    if (event.type !== "result") return false;
    const { text } = event;
    FIELD.lastIndex = 0;
    for (let match = FIELD.exec(text); match; match = FIELD.exec(text)) {
      const after = text.slice(match.index + match[0].length, match.index + 400);
      if (match[1] === "id") {
        const id = /^\\*["']?([^\s"',\\}]+)/.exec(after)?.[1] ?? "";
        const file = files.get(id);
        const near = file === undefined ? "" : text.slice(Math.max(0, match.index - 600), match.index + 600);
        if (file !== undefined && near.includes(file) && KEY_WORDS.test(near) && !isInFixture(match[0] + id))
          return true;
      } else if (texts[match[1] as "find" | "why"].some((known) => stripQuoting(after).includes(known))) {
        if (!isInFixture(match[0] + after.split("\n")[0])) return true;
      }
    }
    return false;
  };
}

/** Removes the quotes, escapes and spaces that YAML or JSON may add to a text. */
function stripQuoting(text: string): string {
  return text.replace(/[\s"'\\]+/g, "");
}
