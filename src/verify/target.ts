import { z } from "zod";
import { RUNTIME_NAMES } from "../language/definition.ts";

/** The runtime that a probe runs in. TypeScript counts as JavaScript. */
export const languageSchema = z.enum(RUNTIME_NAMES);

/** A first and a last line. */
const lineRange = z.tuple([z.number(), z.number()]);

const parameterSchema = z.object({
  /** For a destructured parameter, its pattern as written. */
  name: z.string(),
  /** The type annotation, as written. */
  type: z.string().optional(),
  /** The default value, as written. */
  default: z.string().optional(),
  kind: z.enum(["positional", "keyword", "rest", "keywords"]),
});

/** What is needed to tell which statement of a run failed. */
const flowSchema = z.object({
  statements: z.array(lineRange),
  /** The first lines of the statements that are there to raise. */
  raises: z.array(z.number()),
  /** If one of `handlerLines` ran, a statement in `body` failed. */
  tries: z.array(z.object({ body: lineRange, handlerLines: z.array(z.number()) })),
  /** The `finally` blocks, which run after a failure. */
  cleanUp: z.array(lineRange),
});

/** A function or method that a change touched. */
export const targetSchema = z.object({
  /** `path::Qualified.name`. */
  ref: z.string(),
  file: z.string(),
  name: z.string(),
  language: languageSchema,
  lines: lineRange,
  changedLines: z.array(z.number()),
  /** The changed constants that it uses. The lines that use them are among its changed lines. */
  constants: z.array(z.string()).optional(),
  /** Lines that only refuse an input, and so need not run. Absent in evidence from before a working call was required. */
  refusalLines: z.array(z.number()).optional(),
  flow: flowSchema.optional(),
  /** `nested` is a function inside another, or a callback, which only a script probe can reach. */
  form: z.enum(["function", "method", "static", "constructor", "nested"]),
  isAsync: z.boolean(),
  /** Without `self`, `cls` or `this`. */
  parameters: z.array(parameterSchema),
  /** For a method: the parameters of its class's constructor. */
  constructorParameters: z.array(parameterSchema).optional(),
  source: z.string(),
  /** Targets with a higher risk are probed first. */
  risk: z.number(),
});

/** Changed lines that lie in no target, and so are not probed. */
export const uncoveredSchema = z.object({ file: z.string(), lines: z.array(lineRange), why: z.string() });

export type TargetLanguage = z.output<typeof languageSchema>;
export type Flow = z.output<typeof flowSchema>;
export type Parameter = z.output<typeof parameterSchema>;
export type Target = z.output<typeof targetSchema>;
export type Uncovered = z.output<typeof uncoveredSchema>;
