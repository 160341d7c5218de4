// TEMPORARY
export { compare } from "../../score/compare.ts";
