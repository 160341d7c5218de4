import picocolors from "picocolors";
import { terminalBlock } from "../input/inert.ts";

/** For stdout. Left to itself, picocolors would also colour a pipe whenever CI is set. */
export const colors = picocolors.createColors(wantsColor(process.stdout));

function wantsColor(stream: { isTTY?: boolean }, env = process.env): boolean {
  if (env.NO_COLOR) return false;
  if (env.FORCE_COLOR) return env.FORCE_COLOR !== "0" && env.FORCE_COLOR !== "false";
  return stream.isTTY === true && env.TERM !== "dumb";
}

/** Whether progress on stderr may be redrawn in place. */
export function canRedraw(): boolean {
  return process.stderr.isTTY && !process.env.CI && process.env.TERM !== "dumb";
}

/** Writes whole lines of results. The caller makes outside text inert, since `text` may hold colours. */
export function print(text: string): void {
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export function warn(text: string): void {
  process.stderr.write(`warning: ${terminalBlock(text)}\n`);
}
