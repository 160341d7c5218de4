import { fieldsOf, isRecord, itemsOf, parseJson, stringOf } from "../../input/json.ts";

const BYTES_PER_TOKEN = 4;

/** What Codex allows a result unless the user sets `tool_output_token_limit`. */
const DEFAULT_TOKEN_LIMIT = 12_000;

const EXIT_HEADER = /^(?:Exit code:|(?:Chunk ID.*\n)?Wall time.*\nProcess exited with code) (-?\d+)/;

export interface SentOutput {
  text: string;
  isError: boolean;
  exitCode?: number;
  /** The default limit cut it, and the log does not say which limit held. */
  uncertain: boolean;
}

/** A rollout records a result whole, and Codex cuts it to a token limit each time that it is sent. */
export function outputAsSent(output: unknown, tokenLimit: number | undefined): SentOutput {
  const parts = splitParts(isRecord(output) ? (output.content ?? output.body) : output);
  const kept = withinLimit(parts, tokenLimit ?? DEFAULT_TOKEN_LIMIT);
  const uncertain = tokenLimit === undefined && parts.some((part, index) => part !== kept[index]);
  const text = kept.map((part, index) => (index + 1 < kept.length ? part.replace(/\n?$/, "\n") : part)).join("");
  return { ...(unwrapShellOutput(text) ?? readHeader(text)), uncertain };
}

function splitParts(output: unknown): string[] {
  if (typeof output === "string") return [output];
  return itemsOf(output).flatMap((item) => stringOf(item.text) || []);
}

/** The parts share one budget: the part that overruns it loses its middle, and those after it are dropped. */
function withinLimit(parts: string[], tokens: number): string[] {
  const kept: string[] = [];
  let left = tokens;
  for (const part of parts) {
    if (left <= 0) return [...kept, `[omitted ${parts.length - kept.length} text items ...]`];
    const cost = Math.ceil(Buffer.byteLength(part) / BYTES_PER_TOKEN);
    kept.push(cost <= left ? part : withoutMiddle(Buffer.from(part), left * BYTES_PER_TOKEN));
    left -= cost;
  }
  return kept;
}

function withoutMiddle(bytes: Buffer, budget: number): string {
  const isInsideCharacter = (at: number) => ((bytes[at] ?? 0) & 0xc0) === 0x80;
  let head = Math.floor(budget / 2);
  let tail = bytes.length - (budget - head);
  while (isInsideCharacter(head)) head--;
  while (isInsideCharacter(tail)) tail++;
  const removed = Math.ceil((bytes.length - budget) / BYTES_PER_TOKEN);
  return `${bytes.toString("utf8", 0, head)}…${removed} tokens truncated…${bytes.toString("utf8", tail)}`;
}

function readHeader(text: string): Omit<SentOutput, "uncertain"> {
  // Some versions first repeat the command, which may have many lines.
  const start = text.startsWith("Command: ") ? text.indexOf("\nChunk ID: ") + 1 : 0;
  const code = EXIT_HEADER.exec(text.slice(start))?.[1];
  if (code === undefined) return { text, isError: text.startsWith("Script failed") };
  return { text, isError: Number(code) !== 0, exitCode: Number(code) };
}

/** Older versions wrap a command's output in JSON. */
function unwrapShellOutput(text: string): Omit<SentOutput, "uncertain"> | undefined {
  const { output, metadata } = fieldsOf(text.startsWith('{"output"') ? parseJson(text) : undefined);
  if (typeof output !== "string" || !isRecord(metadata)) return undefined;
  const exitCode = typeof metadata.exit_code === "number" ? metadata.exit_code : undefined;
  return { text: output, isError: exitCode !== 0, exitCode };
}
