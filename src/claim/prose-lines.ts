const FENCE = /^[>\s]{0,12}(`{3,}|~{3,})([^`]*)$/;

/**
 * The lines of a Markdown message, with each line of fenced code blank, or passed through `code`.
 * A block that is never closed, or is tagged as Markdown, counts as prose.
 */
export function proseLines(message: string, code: (line: string) => string = () => ""): string[] {
  const lines = message
    .replace(/^\ufeff/, "")
    .replace(/(?:\r?\n){3,1000}/g, "\n\n")
    .split(/\r\n|[\n\r\u2028\u2029]/);
  let open: { at: number; fence: string; isProse: boolean } | undefined;
  for (const [at, line] of lines.entries()) {
    const [, fence, info = ""] = FENCE.exec(line.slice(0, 200)) ?? [];
    if (!fence) continue;
    if (!open) open = { at, fence, isProse: /^(?:md|markdown)$/i.test(info.trim()) };
    else if (fence.startsWith(open.fence) && info.trim() === "") {
      for (let inner = open.at; inner <= at; inner++) {
        if (!open.isProse || inner === open.at || inner === at) lines[inner] = code(lines[inner] ?? "");
      }
      open = undefined;
    }
  }
  return lines;
}
