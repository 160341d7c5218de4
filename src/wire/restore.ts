import { type Fields, fieldsOf, isRecord, itemsOf, parseJson, stringOf } from "../input/json.ts";
import type { ModelRequest } from "./decode.ts";
import { type Piece, WIRE_HEADER } from "./log.ts";
import type { ProtocolName, Reply } from "./protocol.ts";
import { restoreValue } from "./values.ts";

export type Restored = ModelRequest | { outcome: "damaged"; line: number };

/** The requests in the lines of a wire log. A message that was sent again is the same object each time. */
export function* restoreRequests(lines: Iterable<string>): Generator<Restored> {
  const values = new Map<unknown, unknown>();
  const histories = new Map<unknown, unknown[]>();
  const findValue = (number: unknown) => findOrThrow(values, number);

  function expand(piece: Piece): unknown[] {
    if (!Array.isArray(piece)) return [findValue(piece)];
    const [request, start, length] = piece;
    return findOrThrow(histories, request).slice(start, start + length);
  }

  function restore(record: Fields): ModelRequest {
    const time = stringOf(record.time) ?? "";
    if (record.outcome === "refused" || record.outcome === "unreadable") return record as unknown as ModelRequest;
    const history = (record.sent as Piece[]).flatMap(expand);
    histories.set(record.r, history);
    const { path, protocol, model, fields } = fieldsOf(findValue(record.head));
    const settings = Object.entries(fieldsOf(fields)).map(([name, number]) => [name, findValue(number)]);
    const output = itemsOf((record.got as number[]).map(findValue));
    const tokens = Array.isArray(record.tokens) ? (record.tokens as Reply["tokens"]) : undefined;
    return {
      outcome: "accepted",
      time,
      path: String(path),
      protocol: protocol as ProtocolName,
      settings: Object.fromEntries(settings),
      history,
      reply: { id: stringOf(record.id), model: stringOf(model), tokens, output },
    };
  }

  let line = 0;
  for (const text of lines) {
    line++;
    if (text.trim() === "" || text.trim() === WIRE_HEADER) continue;
    let request: Restored | undefined;
    try {
      const record = parseJson(text);
      if (isRecord(record) && "is" in record) values.set(record.n, restoreValue(record.is, findValue));
      else request = restore(fieldsOf(record));
    } catch {
      request = { outcome: "damaged", line };
    }
    if (request) yield request;
  }
}

function findOrThrow<Value>(map: Map<unknown, Value>, number: unknown): Value {
  if (!map.has(number)) throw new Error(`The log lacks record ${number}.`);
  return map.get(number) as Value;
}
