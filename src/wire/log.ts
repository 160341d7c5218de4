import type { Exchange } from "./exchange.ts";

export const WIRE_LOG = "wire.jsonl";

/** Starts one attempt's wire log. `write` gets whole lines. */
export function openWireLog(write: (text: string) => void): { add(exchange: Exchange): void } {
  return { add: (exchange) => write(`${JSON.stringify(exchange)}\n`) };
}
