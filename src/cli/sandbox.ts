import { Option } from "commander";
import { SANDBOX_CHOICES } from "../sandbox/sandbox.ts";

export function sandboxOption(purpose: string): Option {
  return new Option("--sandbox <mode>", purpose).choices(SANDBOX_CHOICES).default("auto");
}
