// TEMPORARY
export { section } from "../render/terminal.ts";
