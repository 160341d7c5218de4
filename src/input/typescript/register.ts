import { register } from "node:module";

// For `node --import`: Node 20 cannot run TypeScript, and a task's check should not need packages of its own.
register("./hooks.js", import.meta.url);
