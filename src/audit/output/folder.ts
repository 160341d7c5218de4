import { accessSync, constants, lstatSync, mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { InputError } from "../../input/error.ts";
import { isFolder } from "../../input/folder.ts";
import { replaceFile } from "../../store/file.ts";
import { openStreamedFile, type StreamedFile } from "../../store/streamed-file.ts";
import type { Audit } from "../result.ts";
import { renderCsv } from "./csv.ts";
import { startJson } from "./json.ts";
import { renderPage } from "./page.ts";
import type { ListedSession } from "./rows.ts";

export interface OutputFolder {
  add(audit: Audit): void;
  finish(sessions: ListedSession[], passedOver: string[]): void;
  /** Call it in a `finally`. Without `finish`, the files of an earlier audit stay as they were. */
  close(): void;
}

/** Refuses a folder that cannot be written at once, but creates nothing until there is a result. */
export function openOutputFolder(out: string): OutputFolder {
  checkWritable(out);
  let file: StreamedFile | undefined;
  const json = startJson((text) => {
    if (!file) mkdirSync(out, { recursive: true });
    file ??= openStreamedFile(join(out, "audit.json"));
    file.write(text);
  });
  return {
    add: json.add,
    finish(sessions, passedOver) {
      const [csv, page] = [renderCsv(sessions), renderPage(sessions, passedOver)];
      json.finish(passedOver);
      replaceFile(join(out, "audit.csv"), csv);
      replaceFile(join(out, "audit.html"), page);
      file?.commit();
    },
    close: () => file?.close(),
  };
}

function checkWritable(out: string): void {
  if (out === "") throw new InputError("--out is empty. Give the folder to write to.");
  const refuse = (cause: string) => new InputError(`--out ${out}: ${cause}. Choose another folder.`);
  let existing = resolve(out);
  while (!isPresent(existing)) existing = dirname(existing);
  if (!isFolder(existing)) throw refuse(`${existing} is not a folder`);
  try {
    accessSync(existing, constants.W_OK | constants.X_OK);
  } catch {
    throw refuse(`${existing} cannot be written`);
  }
  const taken = ["audit.json", "audit.csv", "audit.html"].find((name) => isFolder(join(out, name)));
  if (taken) throw refuse(`its ${taken} is a folder`);
}

/** Unlike `existsSync`, it is true of a broken link. */
function isPresent(path: string): boolean {
  try {
    return Boolean(lstatSync(path));
  } catch {
    return false;
  }
}
