import type { Check } from "../check.ts";
import { checkRuns } from "../runs/decide.ts";

export const checkTests: Check = checkRuns("tests");
