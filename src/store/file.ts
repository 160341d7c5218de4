import { closeSync, fsyncSync, openSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { codeOf } from "../input/error.ts";
import { decodeText } from "../input/text.ts";

/** Writes atomically: a reader sees the old content or the new, never a part. With `durable`, even after a power cut. */
export function replaceFile(path: string, content: string | Uint8Array, durable = false): void {
  const partial = `${path}.${process.pid}.partial`;
  try {
    const descriptor = openSync(partial, "w");
    try {
      writeFileSync(descriptor, content);
      if (durable) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    renameSync(partial, path);
  } catch (error) {
    rmSync(partial, { force: true });
    throw error;
  }
}

/** Writes the file only if its content would change. */
export function updateFile(path: string, content: string): void {
  if (!readIfPresent(path)?.equals(Buffer.from(content))) replaceFile(path, content);
}

export function readIfPresent(path: string): Buffer | undefined {
  try {
    // Throwing for an absent file costs many times what this check does.
    return statSync(path, { throwIfNoEntry: false }) && readFileSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

export function parseJson(bytes: Uint8Array): unknown {
  return JSON.parse(decodeText(bytes));
}

/** Indented for people, with each pair of numbers, such as a line range, on one line. */
export function jsonText(value: unknown): string {
  const text = JSON.stringify(value, null, 2);
  return `${text.replace(/\[\n *(\d+),\n *(\d+)\n *\]/g, "[$1, $2]")}\n`;
}
