export const MASK = "[secret]";

const MIN_LENGTH = 8;

/** Masks one stream. Where the stream is cut into chunks makes no difference to the result. */
export interface Masker {
  /** Returns the masked bytes, but holds back an ending that may be the start of a secret. */
  push(chunk: Uint8Array): Buffer;
  end(): Buffer;
}

export function isSecret(name: string, value: string): boolean {
  return value.length >= MIN_LENGTH && /KEY|TOKEN|SECRET|PASSW/i.test(name);
}

export function findSecrets(env: Record<string, string | undefined>): string[] {
  return [...new Set(Object.entries(env).flatMap(([name, value = ""]) => (isSecret(name, value) ? [value] : [])))];
}

export function maskText(text: string, secrets: string[]): string {
  if (secrets.length === 0) return text;
  const masker = openMasker(secrets);
  return Buffer.concat([masker.push(Buffer.from(text)), masker.end()]).toString();
}

/**
 * Bytes are handled as Latin-1, one character each, so that output in any encoding passes through unchanged. A secret
 * that is added to the list later is masked from then on.
 */
export function openMasker(secrets: string[]): Masker {
  let forms: string[] = [];
  let known = 0;
  let held = "";
  let before = "";

  function drain(text: string, last: boolean): Buffer {
    const next = forms.map((form) => ({ form, at: text.indexOf(form) }));
    let out = "";
    let done = 0;
    let limit = last ? text.length : findPartialSecret(text, 0, forms);
    const emit = (piece: string): void => {
      out += piece;
      before = (before + piece.slice(-5)).slice(-5);
    };
    for (;;) {
      let first: (typeof next)[number] | undefined;
      for (const entry of next) {
        if (entry.at >= 0 && entry.at < done) entry.at = text.indexOf(entry.form, done);
        if (entry.at >= 0 && entry.at < (first?.at ?? limit)) first = entry;
      }
      if (!first) break;
      emit(text.slice(done, first.at));
      emit(buildMask(first.form, before));
      done = first.at + first.form.length;
      if (done > limit) limit = findPartialSecret(text, done, forms);
    }
    emit(text.slice(done, limit));
    held = text.slice(limit);
    return Buffer.from(out, "latin1");
  }

  return {
    push(chunk) {
      if (known < secrets.length) {
        known = secrets.length;
        forms = [...new Set(secrets.flatMap(listPrintedForms))].sort((a, b) => b.length - a.length);
      }
      const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
      return forms.length === 0 ? bytes : drain(held + bytes.toString("latin1"), false);
    },
    end: () => drain(held, true),
  };
}

/** A secret as programs print it: bare, in a URL, and in JSON up to three deep, as each common encoder writes it. */
function listPrintedForms(secret: string): string[] {
  const trimmed = secret.trim();
  let level = trimmed.length >= MIN_LENGTH ? [trimmed] : [secret];
  const forms = [...level, ...level.map((text) => encodeURIComponent(Buffer.from(text).toString()))];
  for (let depth = 0; depth < 3; depth++) {
    level = [...new Set(level.flatMap(listJsonEscapes))];
    forms.push(...level);
  }
  return forms.filter(Boolean).map((form) => Buffer.from(form).toString("latin1"));
}

function listJsonEscapes(text: string): string[] {
  const plain = JSON.stringify(text).slice(1, -1);
  const hex = (character: string): string => character.charCodeAt(0).toString(16).padStart(4, "0");
  const ascii = plain.replace(/[^ -~]/g, (character) => `\\u${hex(character)}`);
  return [
    plain,
    ascii, // Python
    ascii.replaceAll("/", "\\/"), // PHP
    plain.replace(/[<>&\u2028\u2029]/g, (character) => `\\u${hex(character)}`), // Go
    plain.replace(/\\"|[<>&'+`]|[^ -~]/g, (found) => `\\u${hex(found.slice(-1)).toUpperCase()}`), // .NET
  ];
}

/** The offset from which the rest of the text could be the start of a secret. The text's length if there is none. */
function findPartialSecret(text: string, from: number, forms: string[]): number {
  let least = text.length;
  for (const form of forms) {
    let at = text.indexOf(form.charAt(0), Math.max(from, text.length - form.length + 1));
    while (at >= 0 && at < least && !form.startsWith(text.slice(at))) at = text.indexOf(form.charAt(0), at + 1);
    if (at >= 0 && at < least) least = at;
  }
  return least;
}

/**
 * The mask for one secret. It keeps JSON valid: a number stays a number, and escapes and quotes at its edges stay
 * whole.
 */
function buildMask(form: string, before: string): string {
  if (/^[\d.-]+$/.test(form)) return form.replace(/\d/g, /[0-8]/.test(form) ? "9" : "1");
  const marks = /^[\\"]*/.exec(form)?.[0] ?? "";
  const open = /\\(?:u[\da-fA-F]{0,3})?$/.exec(before + marks)?.[0] ?? "";
  const sequence = /^\\(?:u[\da-fA-F]{4}|[bfnrt/])/.exec(open + form.slice(marks.length))?.[0] ?? "";
  const head = marks + sequence.slice(open.length);
  let end = form.length;
  while (end > head.length && '\\"'.includes(form.charAt(end - 1))) end--;
  return `${head}${MASK}${form.slice(end)}`;
}
