/** Removes what pasting adds to YAML or JSON: code fences, no-break spaces, odd line endings. Line numbers stay. */
export function cleanPastedText(raw: string): string {
  const text = stripCodeFence(raw.replace(/^\uFEFF+/, "").replace(/\r\r?\n|\r/g, "\n"));
  if (!/^\s*(?:\{\s*["/}]|\/[/*])/.test(text)) {
    return text.replace(/^[ \u00a0-]*(?:[\w$.-]+:[ \u00a0]*)?/gm, (start) => start.replaceAll("\u00a0", " "));
  }
  // JSON is read as YAML, which has no `//` comments and dislikes tabs.
  // The pattern also matches a string or comment that is never closed, so that no character is scanned twice.
  const token = /"(?:[^"\\\n]|\\.)*"?|(?<![\w*.:'])(?:\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|[\t\u00a0]/g;
  return text.replace(token, (found) => (found.startsWith('"') ? found : found.replace(/[^\n]/g, " ")));
}

function stripCodeFence(text: string): string {
  const [opening, lead = "", fence = ""] = /^(\s*)(`{3,})[\w ]*(?=\n)/.exec(text) ?? [];
  const body = text.trimEnd();
  if (opening === undefined || !body.endsWith(`\n${fence}`)) return text;
  return lead + body.slice(opening.length, -fence.length);
}
