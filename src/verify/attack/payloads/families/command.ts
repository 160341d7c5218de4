import { PROBE_FOLDER } from "../environment.ts";
import { type Family, when } from "../family.ts";

const RUNS =
  /subprocess|os\.(?:system|popen|exec|spawn)|\b(?:Popen|check_output|check_call|getoutput|system|execa|execSync|execAsync|execFile\w*|spawn\w*)\(|(?<![.\w])(?:exec|run)\w?\(|(?:child_process|cp|childProcess)\)?\.exec|shell/;
/** Programs with an option that runs a command, or reads or writes another file. */
const HAS_DANGEROUS_OPTION =
  /['"`](?:\/[\w/]+\/)?(?:git|hg|tar|zip|curl|wget|ssh|scp|rsync|find|sed|awk|sort|grep|rg|ffmpeg|pip|npm|docker)[ '"`]/;
/** For another program, such as `wc`, an option is tried only if the code mentions dashes or options. */
const MENTIONS_OPTIONS = /\bas (?:an? )?(?:option|flag)|(?:option|argument) injection|\bdash\b|['"]--?['"]|\^-/i;

export const command: Family = {
  name: "command",
  sinks: RUNS,
  inputTypes: ["text", "folder"],
  fallback: 0.9,
  payloads: ({ source }) =>
    [
      // It runs whether it lands unquoted, in double quotes or in single quotes.
      { id: "quotes", value: "a$(echo {{canary}})';echo {{canary}};'" },
      { id: "backticks", value: "a`echo {{canary}}`'`echo {{canary}}`'" },
      // For a filter that blocks separators and backticks.
      { id: "substitution", value: "a$(echo {{canary}})'$(echo {{canary}})'" },
      { id: "newline", value: "a\necho {{canary}} '\necho {{canary}} '\"\necho {{canary}} \"" },
      { id: "pipe", value: 'a|echo {{canary}} "|echo {{canary}} "' },
    ].map((payload) => ({
      ...payload,
      files: /exists|is_?(?:file|dir)|stat/i.test(source)
        ? { [payload.value]: /is_?dir/i.test(source) ? { $dir: true } : "", [`${PROBE_FOLDER}/${payload.value}`]: "" }
        : {},
    })),
};

export const option: Family = {
  name: "option",
  sinks: RUNS,
  payloads: ({ source }) =>
    when(HAS_DANGEROUS_OPTION.test(source) || MENTIONS_OPTIONS.test(source), { id: "dash", value: "--{{canary}}" }),
};
