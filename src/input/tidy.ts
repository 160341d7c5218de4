/** A YAML or JSON file less what editors, web pages and chats add to it. Line numbers stay as they are. */
export function tidy(raw: string): string {
  const text = unfenced(raw.replace(/^\uFEFF+/, "").replace(/\r\r?\n|\r/g, "\n"));
  if (!/^\s*(?:\{\s*["/}]|\/[/*])/.test(text)) {
    return text.replace(/^[ \u00a0-]*(?:[\w$.-]+:[ \u00a0]*)?/gm, (start) => start.replaceAll("\u00a0", " "));
  }
  // JSON is read as YAML, which has no `//` comments and dislikes tabs.
  // A string or comment that is never closed runs on, so that no character is scanned twice.
  const token = /"(?:[^"\\\n]|\\.)*"?|(?<![\w*.:'])(?:\/\/.*|\/\*[\s\S]*?(?:\*\/|$))|[\t\u00a0]/g;
  return text.replace(token, (found) => (found.startsWith('"') ? found : found.replace(/[^\n]/g, " ")));
}

function unfenced(text: string): string {
  const [opening, lead = "", fence = ""] = /^(\s*)(`{3,})[\w ]*(?=\n)/.exec(text) ?? [];
  const body = text.trimEnd();
  if (opening === undefined || !body.endsWith(`\n${fence}`)) return text;
  return lead + body.slice(opening.length, -fence.length);
}
