import type { Check } from "../check.ts";

export const checkTests: Check = () => ({ status: "no-evidence", reason: "This kind of claim is not checked yet." });
