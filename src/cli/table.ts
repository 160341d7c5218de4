// TEMPORARY
export { table } from "../render/terminal.ts";
