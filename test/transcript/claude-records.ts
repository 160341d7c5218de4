/** Records in the shape of Claude Code's stream. `session` turns them into those of a session file. */
type Fields = Record<string, unknown>;

let serial = 0;

export const init = { type: "system", subtype: "init", cwd: "/ws", model: "m1", claude_code_version: "9.9.9" };

export function response(content: Fields[], message: Fields = {}): Fields {
  return { type: "assistant", uuid: `u${++serial}`, message: { id: `msg${serial}`, model: "m1", content, ...message } };
}

export const say = (text: string, message?: Fields) => response([{ type: "text", text }], message);

export const use = (id: string, name = "Read", input: Fields = {}, message?: Fields) =>
  response([{ type: "tool_use", id, name, input }], message);

export const ask = (content: unknown): Fields => ({ type: "user", uuid: `u${++serial}`, message: { content } });

export const give = (id: string, content: unknown, block: Fields = {}) =>
  ask([{ type: "tool_result", tool_use_id: id, content, ...block }]);

export const finish = (result: string, more: Fields = {}) => ({ type: "result", subtype: "success", result, ...more });

export const apiError = (text: string) => ({ ...say(text, { model: "<synthetic>" }), isApiErrorMessage: true });

export const under = (callId: string, ...records: Fields[]) =>
  records.map((record) => ({ ...record, parent_tool_use_id: callId }));

export const session = (...records: Fields[]) =>
  records.map((record) => ({ sessionId: "s", isSidechain: false, ...record }));

export const sidechain = (agentId: string, ...records: Fields[]) =>
  records.map((record) => ({ ...record, sessionId: "s", isSidechain: true, agentId }));
