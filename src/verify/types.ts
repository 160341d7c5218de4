// TEMPORARY: import each of these from its own file.
export type { Probe, ProbeData } from "./probe.ts";
export { type Rejection, RUNTIME_RULES, STATIC_RULES } from "./rejection.ts";
export { type Requirements, requirementsSchema } from "./requirements.ts";
export type { Language, Parameter, Target } from "./target.ts";
export type { Violation } from "./violation.ts";
