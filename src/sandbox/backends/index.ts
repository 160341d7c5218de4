import type { Backend } from "../backend.ts";
import { bubblewrap } from "./bubblewrap.ts";

/** A key is a value of `--sandbox`, and is stored with each attempt. `auto` takes the first backend that works. */
export const BACKENDS = {
  bwrap: bubblewrap,
} satisfies Record<string, Backend>;
