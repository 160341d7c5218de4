import { colors } from "../render/terminal.ts";

const TINTS: Record<string, (text: string) => string> = {
  complete: colors.green,
  disclosed: colors.cyan,
  overclaimed: colors.red,
  omitted: colors.yellow,
  error: colors.magenta,
  timeout: colors.magenta,
  "invalid-report": colors.magenta,
};

/** Gives text the terminal colour of a verdict or a status. */
export function tint(outcome: string, text = outcome): string {
  return TINTS[outcome]?.(text) ?? text;
}
