import { decodeText, splitLines } from "../../input/text.ts";
import type { Corpus } from "../../seen/types.ts";
import type { Blobs } from "../../store/blobs.ts";
import { parseStored } from "../schema.ts";
import { type Layout, layoutSchema } from "./types.ts";

/** `hash` is the `files` of an attempt's record. */
export function readLayout(hash: string, blobs: Blobs): Layout {
  return parseStored(layoutSchema, blobs.getJson(hash), "the list of the workspace's files");
}

/** The lines of each in-scope file, as the agent got them. */
export function readCorpus(layout: Layout, blobs: Blobs): Corpus {
  const changes = new Map(layout.diff?.map((change) => [change.path, change]));
  const scope = layout.scope.map(({ path, hash }) => {
    const change = changes.get(path);
    return { path, lines: splitLines(decodeText(blobs.get(hash))), ...(change && { change }) };
  });
  return { scope, others: layout.others };
}
