import { basename } from "node:path";

/** How this user starts the program, for commands that they will paste. A clone has no `overclaim` on its PATH. */
export function invocation(): string {
  if (basename(process.argv[1] ?? "") === "overclaim") return "overclaim";
  return process.env.npm_package_name === "overclaim" ? "npm run -s overclaim --" : "overclaim";
}
