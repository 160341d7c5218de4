import type { Language } from "./language.ts";
import { python } from "./python.ts";

export const go: Language = {
  name: "Go",
  extensions: {},
  files: { buildOutput: [] },
  syntax: python.syntax,
  idioms: python.idioms,
};
