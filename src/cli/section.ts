import { colors } from "./output.ts";

const MAX_ITEMS = 12;

/** A heading and its indented items, cut unless `all`. Nothing for no items. The caller makes the items inert. */
export function section(heading: string, items: string[], all: boolean): string {
  if (items.length === 0) return "";
  const shown = all || items.length <= MAX_ITEMS + 1 ? items : items.slice(0, MAX_ITEMS);
  const rest = shown === items ? [] : [colors.dim(`and ${items.length - shown.length} more: --all lists them`)];
  return [colors.bold(heading), ...[...shown, ...rest].map((item) => item.replace(/^/gm, "  "))].join("\n");
}
