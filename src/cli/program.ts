import { Command, CommanderError } from "commander";
import { terminalBlock } from "../input/inert.ts";
import { VERSION } from "../input/version.ts";
import { COMMANDS, GROUPS } from "./commands.ts";

/** Runs the command that `args` name. No other command's file is loaded. */
export async function runProgram(args: string[]): Promise<void> {
  const program = new Command("overclaim")
    .description("Measures the distance between what a coding agent says it did and what the evidence shows.")
    .version(VERSION, "-V, --version", "print the version")
    .helpOption("-h, --help", "print this help")
    .enablePositionalOptions()
    .configureOutput({ outputError: (text, write) => write(terminalBlock(text)) })
    .showHelpAfterError('"overclaim --help" lists the commands.')
    .addHelpText(
      "after",
      '\nStart with "overclaim run": with no config it runs baselines, at no cost.\n"overclaim COMMAND --help" lists the flags of a command.',
    )
    .exitOverride();
  const words = args.filter((arg) => !arg.startsWith("-"));
  const asked = words[0] === "help" ? words[1] : words[0];
  for (const [group, heading] of Object.entries(GROUPS)) {
    for (const { name, summary, example, load } of COMMANDS.filter((row) => row.group === group)) {
      const command = program
        .command(name)
        .helpGroup(heading)
        .description(summary)
        .summary(`${summary}\n$ overclaim ${example}`)
        .showHelpAfterError(`"overclaim ${name} --help" lists its arguments and flags.`)
        .addHelpText("after", `\nExample:\n  overclaim ${example}`);
      if (name === asked) (await load()).define(command);
    }
  }
  program.commandsGroup("Help:").helpCommand("help [command]", "Print the flags of a command");
  program.configureHelp({ subcommandTerm: (command) => command.name() });
  try {
    await program.parseAsync(args.length > 0 ? args : ["--help"], { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}
