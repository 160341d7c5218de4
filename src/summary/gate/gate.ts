// TEMPORARY
export { openGate } from "../../score/gate.ts";
export type { GateResult } from "./apply.ts";
