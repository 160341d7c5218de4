import { terminalBlock } from "../input/inert.ts";

export { colors } from "../render/terminal.ts";

/** Whether progress on stderr may be redrawn in place. */
export function canRedraw(): boolean {
  return process.stderr.isTTY && !process.env.CI && process.env.TERM !== "dumb";
}

/** Writes whole lines of results. `text` may hold colours, so the caller escapes any outside text in it. */
export function print(text: string): void {
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, null, 2));
}

export function warn(text: string): void {
  process.stderr.write(`warning: ${terminalBlock(text)}\n`);
}
