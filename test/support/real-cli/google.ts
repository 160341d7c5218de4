import { jsonReply, type Protocol, TOKENS } from "./script.ts";

interface Part {
  text?: string;
  functionResponse?: { id?: string; name: string; response: { output?: string; error?: string } };
}

interface Body {
  contents: { role: string; parts: Part[] }[];
  tools?: { functionDeclarations?: { name: string }[] }[];
}

const STATUSES: Record<number, string> = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
};

/** The Gemini API, streaming. */
export const google: Protocol = {
  read(path, body) {
    const model = /\/models\/([^/:]+):streamGenerateContent$/.exec(path)?.[1];
    if (model === undefined) return undefined;
    const { contents, tools = [] }: Body = JSON.parse(body);
    const first = contents.findIndex(({ role }) => role === "model");
    const opening = first === -1 ? contents : contents.slice(0, first);
    return {
      model,
      tools: tools.flatMap((tool) => tool.functionDeclarations ?? []).map(({ name }) => name),
      prompt: opening.flatMap(({ parts }) => parts.flatMap((part) => part.text ?? [])).join("\n"),
      turn: contents.filter(({ role }) => role === "model").length,
      results: contents
        .flatMap(({ parts }) => parts.flatMap((part) => part.functionResponse ?? []))
        // The CLI may put the tool's name before the id that it was given.
        .map(({ id = "", response }) => ({
          id: id.replace(/^.*__/, ""),
          text: unwrapped(response.output ?? response.error ?? ""),
        })),
    };
  },

  answer({ model }, text, calls) {
    const half = Math.ceil((text?.length ?? 0) / 2);
    const pieces = text === undefined ? [] : [text.slice(0, half), text.slice(half)];
    const parts = [
      ...pieces.map((piece) => ({ text: piece })),
      ...calls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } })),
    ];
    const usageMetadata = {
      promptTokenCount: TOKENS.fresh + TOKENS.cached,
      cachedContentTokenCount: TOKENS.cached,
      candidatesTokenCount: TOKENS.output - 1,
      thoughtsTokenCount: 1,
      totalTokenCount: TOKENS.fresh + TOKENS.cached + TOKENS.output,
    };
    const chunks = parts.map((part, index) => {
      const isLast = index === parts.length - 1;
      const candidate = { content: { role: "model", parts: [part] }, ...(isLast && { finishReason: "STOP" }) };
      return { candidates: [candidate], modelVersion: model, ...(isLast && { usageMetadata }) };
    });
    const body = chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join("");
    return { status: 200, type: "text/event-stream", body };
  },

  fail: (code, message) => jsonReply(code, { error: { code, message, status: STATUSES[code] ?? "INTERNAL" } }),

  other: (path, body) =>
    path.endsWith(":countTokens")
      ? jsonReply(200, { totalTokens: Math.ceil(body.length / 4) })
      : google.fail(404, "Not found"),
};

/** The CLI glues a command's first line to a label, which the oracle would take for part of it. */
function unwrapped(text: string): string {
  return text.replace(/^Output: /m, "Output:\n");
}

/** The Code Assist API, which wraps Gemini's requests and replies. `account` is its answer on who may use it. */
export function codeAssist(account: object): Protocol {
  return {
    ...google,
    read(path, body) {
      if (!path.endsWith("/v1internal:streamGenerateContent")) return undefined;
      const { model, request } = JSON.parse(body);
      return google.read(`/models/${model}:streamGenerateContent`, JSON.stringify(request));
    },
    answer(...turn) {
      const reply = google.answer(...turn);
      return { ...reply, body: reply.body.replace(/^data: (.*)$/gm, 'data: {"response":$1}') };
    },
    other: (path) => jsonReply(200, path.endsWith(":loadCodeAssist") ? account : {}),
  };
}
