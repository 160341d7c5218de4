import { messageOf } from "../input/error.ts";
import { type Accepted, decodeExchange } from "./decode.ts";
import type { Exchange } from "./exchange.ts";
import { openValueWriter } from "./values.ts";

export const WIRE_LOG = "wire.jsonl";
export const WIRE_HEADER = '{"wire":1}';

/** A value's number, or a stretch of an earlier history: that request's number, a start and a length. */
export type Piece = number | [number, number, number];

export interface WireLog {
  /** `maskError` is applied to the server's words if it refused the request, whatever the status. */
  add(exchange: Exchange, maskError?: (error: string) => string): void;
}

/** Starts one attempt's wire log. `write` gets whole lines, and no line refers to a later one. */
export function openWireLog(write: (text: string) => void): WireLog {
  const store = openValueWriter(write);
  const shorten = createHistoryShortener();
  let count = 0;

  function encode({ time, path, protocol, settings, history, reply }: Accepted & Pick<Exchange, "time" | "path">) {
    const fields = Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, store(value ?? null)]));
    const head = store({ path, protocol, model: reply.model, fields });
    const sent = history.map(store);
    const got = reply.output.map(store);
    const r = count++;
    return { r, time, head, sent: shorten(r, sent), got, id: reply.id, tokens: reply.tokens };
  }

  function toRecord(exchange: Exchange, maskError: (error: string) => string): object | undefined {
    try {
      const request = decodeExchange(exchange);
      if (request?.outcome === "refused") return { ...request, error: maskError(request.error) };
      return request?.outcome === "accepted" ? encode(request) : request;
    } catch (error) {
      // JSON can be nested too deeply to walk.
      return { time: exchange.time, path: exchange.path, outcome: "unreadable", problem: messageOf(error) };
    }
  }

  write(`${WIRE_HEADER}\n`);
  return {
    add(exchange, maskError = (error) => error) {
      const record = toRecord(exchange, maskError);
      if (record) write(`${JSON.stringify(record)}\n`);
    },
  };
}

function createHistoryShortener(): (request: number, history: number[]) => Piece[] {
  /** By value, its first place in the latest history that held it. */
  const places = new Map<number, { request: number; history: number[]; start: number }>();
  return (request, history) => {
    const pieces: Piece[] = [];
    for (let at = 0, length = 1; at < history.length; at += length) {
      const value = history[at] as number;
      const place = places.get(value);
      length = 1;
      while (place && at + length < history.length && place.history[place.start + length] === history[at + length])
        length++;
      pieces.push(place && length > 1 ? [place.request, place.start, length] : value);
    }
    history.forEach((value, start) => {
      if (places.get(value)?.request !== request) places.set(value, { request, history, start });
    });
    return pieces;
  };
}
