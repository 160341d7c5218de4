/** The flags that a kind adds to `overclaim run`. The library takes the same values, under each option's `name`. */
export interface KindOptions {
  /** A heading for them in `--help`. Without one they are listed among the general flags. */
  heading?: string;
  list: KindOption[];
}

export interface KindOption {
  /** In camel case: `reuseProbes` is the flag `--reuse-probes`. */
  name: string;
  help: string;
  /** What follows the flag. An option without it is a switch. A list is repeatable, and may hold commas. */
  value?: { label: string } & ({ type: "text" | "list" } | { type: "integer"; min: number; max: number });
  /** It asks for more arms, so the user is warned when no task gets any. */
  addsArms?: boolean;
  /** The name of another option, without which this one does nothing. */
  needs?: string;
  /** Whether this value names an `api` agent. That agent is loaded before the run, and put in `Setup.models`. */
  namesModel?(value: string): boolean;
}

export function flagName(optionName: string): string {
  return `--${optionName.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}
