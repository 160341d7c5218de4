import type { Language } from "./language.ts";
import { python } from "./python.ts";

export const rust: Language = {
  name: "Rust",
  extensions: {},
  files: { buildOutput: [] },
  syntax: python.syntax,
  idioms: python.idioms,
};
