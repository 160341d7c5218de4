import type { RuntimeName } from "../../../language/definition.ts";

/** How the languages differ, as far as reading a target and calling it go. The lists hold kinds of syntax node. */
export interface Dialect {
  functions: string[];
  /** Functions whose inner functions a probe can reach, through the object that they return. */
  factories: string[];
  assignments: string[];
  calls: string[];
  names: string[];
  /** A top-level function is private unless it is exported. */
  hasExports: boolean;
  /** Arguments can be given by name, and one with no default must be given. */
  hasKeywords: boolean;
  /** An attribute is not the same as a key. */
  hasAttributes: boolean;
  /** `$sqlite` is a real database, which lacks the cursors and placeholders of other drivers. */
  hasRealDatabase: boolean;
  /** Its base64url decoder requires padding, and ignores any excess. */
  needsPadding: boolean;
}

const FUNCTIONS = ["function_declaration", "function_expression", "arrow_function", "method_definition"];

export const DIALECTS: Record<RuntimeName, Dialect> = {
  python: {
    functions: ["function_definition"],
    factories: [],
    assignments: ["assignment"],
    calls: ["call"],
    names: ["identifier"],
    hasExports: false,
    hasKeywords: true,
    hasAttributes: true,
    hasRealDatabase: true,
    needsPadding: true,
  },
  javascript: {
    functions: FUNCTIONS,
    factories: FUNCTIONS,
    assignments: ["variable_declarator"],
    calls: ["call_expression"],
    names: ["identifier", "property_identifier", "shorthand_property_identifier"],
    hasExports: true,
    hasKeywords: false,
    hasAttributes: false,
    hasRealDatabase: false,
    needsPadding: false,
  },
};
