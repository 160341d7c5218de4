import { type Fields, fieldsOf, isRecord, itemsOf, stringOf } from "../../input/json.ts";

export interface Attached {
  path: string;
  text: string;
}

export interface ToolResponse {
  id?: string;
  name: string;
  text: string;
  isError: boolean;
}

const REFERENCES_START = "--- Content from referenced files ---";
const REFERENCES_END = "\n--- End of content ---";

/** Content is a string, one part, or a list of either. */
export function toParts(content: unknown): Fields[] {
  return itemsOf([content].flat().map((part) => (typeof part === "string" ? { text: part } : part)));
}

export function spokenText(content: unknown): string {
  return toParts(content)
    .map((part) => (part.thought ? "" : (stringOf(part.text) ?? "")))
    .join("");
}

/** The tool responses in some content. Older versions put a tool's text in parts of its own, after the response. */
export function responsesIn(content: unknown): ToolResponse[] {
  const responses: ToolResponse[] = [];
  for (const part of toParts(content)) {
    const last = responses.at(-1);
    if (isRecord(part.functionResponse)) responses.push(readResponse(part.functionResponse));
    else if (last && typeof part.text === "string") last.text += `\n${part.text}`;
  }
  return responses;
}

/** Separates a user's own words from the files that their @-mentions brought in. */
export function splitPrompt(text: string): { words: string; files: Attached[] } {
  const start = text.indexOf(REFERENCES_START);
  if (start === -1) return { words: text, files: [] };
  const end = text.lastIndexOf(REFERENCES_END);
  const body = text.slice(start + REFERENCES_START.length, end > start ? end : undefined);
  return { words: text.slice(0, start).trimEnd(), files: sections(body, /\nContent from @(.{1,1000}):\n/) };
}

/** The GEMINI.md files in the message with which the CLI opens a session. */
export function contextFiles(text: string): Attached[] {
  return sections(text, /^--- Context from: (.{1,1000}) ---\n/m).map(({ path, text: rest }) => ({
    path,
    text: rest.split(`--- End of Context from: ${path} ---`, 1)[0] ?? "",
  }));
}

/** The working folder named in that opening message. */
export function contextFolder(text: string): string | undefined {
  return /(?:\*\*Workspace Directories:\*\*\n {2}- |working in the directory: )(.+)/.exec(text)?.[1];
}

function sections(text: string, heading: RegExp): Attached[] {
  const [, ...pieces] = text.split(heading);
  return pieces.flatMap((path, index) => (index % 2 === 0 ? { path, text: pieces[index + 1] ?? "" } : []));
}

function readResponse({ id, name, response }: Fields): ToolResponse {
  const { output, error, content } = fieldsOf(response);
  const texts = [output, content, error].map(spokenText).filter(Boolean);
  const isPlain = texts.length > 0 || output === "";
  return {
    id: stringOf(id),
    name: stringOf(name) ?? "unknown",
    text: isPlain ? texts.join("\n") : (JSON.stringify(response) ?? ""),
    isError: error !== undefined,
  };
}
