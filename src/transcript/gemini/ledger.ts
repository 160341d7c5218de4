// TEMPORARY: import from ./tools.ts instead.
export { SPAWNING_TOOLS } from "./tools.ts";
