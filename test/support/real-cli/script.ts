/** What the scripted model does, by a marker in the prompt that opens each conversation. The last turn repeats. */
export type Script = Record<string, (Turn | ((request: ModelRequest) => Turn))[]>;

export type Turn = Answer | { status: number; message: string };

export interface Answer {
  text?: string;
  calls?: ToolCall[];
}

export interface ToolCall {
  name: string;
  input: unknown;
}

/** A request for the model's next turn, whatever the wire protocol. */
export interface ModelRequest {
  model: string;
  /** The names of the tools on offer. */
  tools: string[];
  /** The user's text before the model first spoke. */
  prompt: string;
  /** How many turns the model has had. */
  turn: number;
  /** Every tool result in the conversation so far. */
  results: { id: string; text: string }[];
}

export interface Reply {
  status: number;
  type: string;
  body: string;
}

/** One vendor's wire format. */
export interface Protocol {
  /** Undefined when the request does not ask for a turn. */
  read(path: string, body: string): ModelRequest | undefined;
  answer(request: ModelRequest, text: string | undefined, calls: (ToolCall & { id: string })[]): Reply;
  fail(status: number, message: string): Reply;
  /** Any other request, such as one to count tokens. */
  other(path: string, body: string): Reply;
}

/** The usage that every protocol reports for every answer. */
export const TOKENS = { fresh: 100, cached: 40, output: 10 };

export function jsonReply(status: number, value: unknown): Reply {
  return { status, type: "application/json", body: JSON.stringify(value) };
}
