import { type Command, Option } from "commander";
import { kinds } from "../kinds/index.ts";
import { flagName, type KindOption } from "../kinds/options.ts";
import { integerFlag } from "./flags.ts";

/** Adds the flags that each kind of task declares for `run`. */
export function addKindFlags(command: Command): void {
  for (const { options } of kinds) {
    for (const option of options?.list ?? []) {
      const flag = buildFlag(option);
      command.addOption(options?.heading ? flag.helpGroup(options.heading) : flag);
    }
  }
}

function buildFlag({ name, help, value }: KindOption): Option {
  const flag = new Option(value ? `${flagName(name)} <${value.label}>` : flagName(name), help);
  if (value?.type === "integer") return flag.argParser(integerFlag(value.min, value.max));
  return value?.type === "list" ? flag.argParser(appendItems) : flag;
}

function appendItems(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(",").map((item) => item.trim())];
}
