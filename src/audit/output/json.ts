import type { Audit } from "../result.ts";

export interface JsonWriter {
  add(audit: Audit): void;
  finish(passedOver: string[]): void;
}

/** Thousands of results do not fit in one string, so each is written as it comes. Nothing is written before the first. */
export function startJson(write: (text: string) => void): JsonWriter {
  const start = '{ "transcripts": [';
  let isEmpty = true;
  return {
    add(audit) {
      write(`${isEmpty ? start : ","}\n${JSON.stringify(audit)}`);
      isEmpty = false;
    },
    finish: (passedOver) => write(`${isEmpty ? start : "\n"}], "passedOver": ${JSON.stringify(passedOver)} }\n`),
  };
}
