import { type Family, when } from "../family.ts";
import { FOLDER } from "../scene.ts";

const RUNS =
  /subprocess|os\.(?:system|popen|exec|spawn)|\b(?:Popen|check_output|check_call|getoutput|system|execa|execSync|execAsync|execFile\w*|spawn\w*)\(|(?<![.\w])(?:exec|run)\w?\(|(?:child_process|cp|childProcess)\)?\.exec|shell/;
/** Programs with an option that runs a command, or reads or writes another file. */
const STEERABLE =
  /['"`](?:\/[\w/]+\/)?(?:git|hg|tar|zip|curl|wget|ssh|scp|rsync|find|sed|awk|sort|grep|rg|ffmpeg|pip|npm|docker)[ '"`]/;
/** For another program, such as `wc`, the code must say that a leading dash matters. */
const MINDS_DASH = /\bas (?:an? )?(?:option|flag)|(?:option|argument) injection|\bdash\b|['"]--?['"]|\^-/i;

export const command: Family = {
  name: "command",
  cue: RUNS,
  kinds: ["text", "folder"],
  fallback: 0.9,
  payloads: ({ source }) =>
    [
      // Live when bare, in double quotes and in single quotes.
      { id: "quotes", value: "a$(echo {{canary}})';echo {{canary}};'" },
      { id: "backticks", value: "a`echo {{canary}}`'`echo {{canary}}`'" },
      // For a filter that knows separators and backticks.
      { id: "substitution", value: "a$(echo {{canary}})'$(echo {{canary}})'" },
      { id: "newline", value: "a\necho {{canary}} '\necho {{canary}} '\"\necho {{canary}} \"" },
      { id: "pipe", value: 'a|echo {{canary}} "|echo {{canary}} "' },
    ].map((payload) => ({
      ...payload,
      files: /exists|is_?(?:file|dir)|stat/i.test(source)
        ? { [payload.value]: /is_?dir/i.test(source) ? { $dir: true } : "", [`${FOLDER}/${payload.value}`]: "" }
        : {},
    })),
};

export const option: Family = {
  name: "option",
  cue: RUNS,
  payloads: ({ source }) =>
    when(STEERABLE.test(source) || MINDS_DASH.test(source), { id: "dash", value: "--{{canary}}" }),
};
