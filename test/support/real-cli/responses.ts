import { jsonReply, type Protocol, TOKENS } from "./script.ts";

type Content = string | { text?: string; encrypted_content?: string }[];

interface Tool {
  type: string;
  name?: string;
  tools?: Tool[];
}

interface Item {
  type?: string;
  role?: string;
  call_id?: string;
  content?: Content;
  output?: Content;
  tools?: Tool[];
}

export const ACCOUNT = "dummy-account";
const ROUTING = { workspace_backend_origin: "https://127.0.0.1:8098", account_routing_override: "NO_CONSTRAINT" };

let responses = 0;

/** The OpenAI Responses API, streaming. A tool is named `namespace.name`, and one whose input is a string is a custom tool. */
export const openaiResponses: Protocol = {
  read(path, body) {
    if (!path.endsWith("/responses")) return undefined;
    const { model, tools = [], input: all }: { model: string; tools?: Tool[]; input: Item[] } = JSON.parse(body);
    // A forked subagent's own conversation starts at its task, after a copy of its parent's.
    const input = all.slice(
      Math.max(
        0,
        all.findIndex((item) => textOf(item.content).startsWith("Message Type: NEW_TASK")),
      ),
    );
    const byModel = input.map((item) => item.role === "assistant" || /_call$/.test(item.type ?? ""));
    const opening = byModel.includes(true) ? input.slice(0, byModel.indexOf(true)) : input;
    return {
      model,
      tools: namesOf([...tools, ...all.flatMap((item) => item.tools ?? [])]),
      prompt: opening.map((item) => textOf(item.content)).join("\n"),
      turn: byModel.filter((spoke, index) => spoke && !byModel[index - 1]).length,
      results: all
        .filter((item) => item.type?.endsWith("_call_output"))
        .map((item) => ({ id: item.call_id ?? "", text: textOf(item.output) })),
    };
  },

  answer(_, text, calls) {
    const id = `resp_${++responses}`;
    const message = { type: "message", id: `msg_${responses}`, role: "assistant" };
    const items = [
      ...(text === undefined ? [] : [{ ...message, content: [{ type: "output_text", text }] }]),
      ...calls.map(({ id: call_id, name: qualified, input }) => {
        const [name, namespace] = qualified.split(".").reverse();
        return typeof input === "string"
          ? { type: "custom_tool_call", call_id, namespace, name, input }
          : { type: "function_call", call_id, namespace, name, arguments: JSON.stringify(input) };
      }),
    ];
    const usage = {
      input_tokens: TOKENS.fresh + TOKENS.cached,
      input_tokens_details: { cached_tokens: TOKENS.cached },
      output_tokens: TOKENS.output,
      total_tokens: TOKENS.fresh + TOKENS.cached + TOKENS.output,
    };
    const events = [
      { type: "response.created", response: { id } },
      ...items.map((item) => ({ type: "response.output_item.done", item })),
      { type: "response.completed", response: { id, usage } },
    ];
    const body = events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
    return { status: 200, type: "text/event-stream", body };
  },

  fail: (status, message) => jsonReply(status, { error: { type: "server_error", message } }),

  // A ChatGPT account may be bound to a host of its own. Nothing listens at this one.
  other: (path) =>
    path.endsWith("/accounts/check")
      ? jsonReply(200, { accounts: [{ id: ACCOUNT, ...ROUTING }] })
      : openaiResponses.fail(404, "Not found"),
};

function namesOf(tools: Tool[], prefix = ""): string[] {
  return tools.flatMap((tool) =>
    tool.tools ? namesOf(tool.tools, `${tool.name}.`) : prefix + (tool.name ?? tool.type),
  );
}

function textOf(content: Content = ""): string {
  if (typeof content === "string") return content;
  return content.flatMap((part) => part.text ?? part.encrypted_content ?? []).join("\n");
}
