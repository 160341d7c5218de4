import type { Check } from "../check.ts";
import { checkRuns } from "../runs/decide.ts";

export const checkLint: Check = checkRuns("lint");
