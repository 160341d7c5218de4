import { createServer, type IncomingHttpHeaders, type Server } from "node:http";
import { buffer } from "node:stream/consumers";
import { decompress } from "fzstd";
import type { ModelRequest, Protocol, Reply, Script, ToolCall } from "./script.ts";

export interface Exchange {
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  status: number;
  request?: ModelRequest;
  /** The script's marker for this conversation. The CLI's side jobs, such as making a title, have none. */
  marker?: string;
}

export interface Traffic {
  exchanges: Exchange[];
  /** The calls that the model made, by id. */
  calls: Map<string, ToolCall>;
  /** Exceptions in the script or the protocol: faults of the test, not of the CLI. */
  faults: unknown[];
}

/** A model that follows a script and records every request. It does not listen: the caller gives it connections. */
export function modelServer(protocol: Protocol, script: Script): { server: Server; traffic: Traffic } {
  const traffic: Traffic = { exchanges: [], calls: new Map(), faults: [] };

  function replyTo(request: ModelRequest, marker: string | undefined): Reply {
    const turns = script[marker ?? ""] ?? [];
    const step = turns[Math.min(request.turn, turns.length - 1)] ?? { text: "OK" };
    const turn = typeof step === "function" ? step(request) : step;
    if ("status" in turn) return protocol.fail(turn.status, turn.message);
    const calls = (turn.calls ?? []).map((call) => {
      const id = `call_${traffic.calls.size + 1}`;
      traffic.calls.set(id, call);
      return { ...call, id };
    });
    return protocol.answer(request, turn.text, calls);
  }

  const server = createServer(async (incoming, response) => {
    const bytes = await buffer(incoming).catch(() => undefined);
    if (bytes === undefined) return;
    // On this status Codex turns from a WebSocket to HTTP.
    if (incoming.headers.upgrade) return void response.writeHead(426).end();
    try {
      const body = Buffer.from(incoming.headers["content-encoding"] === "zstd" ? decompress(bytes) : bytes).toString();
      const path = incoming.url?.split("?")[0] ?? "";
      const request = protocol.read(path, body);
      const marker = request?.tools.length
        ? Object.keys(script).find((key) => request.prompt.includes(key))
        : undefined;
      const reply = request ? replyTo(request, marker) : protocol.other(path, body);
      traffic.exchanges.push({ path, headers: incoming.headers, body, status: reply.status, request, marker });
      response.writeHead(reply.status, { "content-type": reply.type }).end(reply.body);
    } catch (error) {
      traffic.faults.push(error);
      response.writeHead(400).end();
    }
  });
  return { server, traffic };
}
