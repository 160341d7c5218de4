import type { Backend } from "../backend.ts";
import { bubblewrap } from "./bubblewrap.ts";
import { srt } from "./srt/index.ts";

/** A key is a value of `--sandbox`, and is stored with each attempt. `auto` takes the first backend that works. */
export const BACKENDS = {
  bwrap: bubblewrap,
  srt,
} satisfies Record<string, Backend>;
