export { readClosings } from "./closings/index.ts";
export { readTaskFailures } from "./closings/task-failures.ts";
export { describeRole } from "./roles/index.ts";
