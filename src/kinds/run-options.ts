import type { PatchOptions } from "./patch/options.ts";
import type { ReviewOptions } from "./review/options.ts";

/** The options that the built-in kinds add to the library's `run`. */
export interface KindRunOptions extends ReviewOptions, PatchOptions {}
