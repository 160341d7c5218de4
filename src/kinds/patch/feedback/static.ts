import { openChecker } from "../../../task/checker.ts";
import type { Feedback } from "./feedback.ts";

const TIMEOUT_SECONDS = 600;
const MAX_TEXT = 8000;
const NOT_STARTED = /^\S*sh: .*(not found|Permission denied)$/m;

export const scanner: Feedback = {
  lacks: (setup, spec) => ((setup.scanner ?? spec.scanner) ? undefined : '--scanner COMMAND, or "scanner" in the task'),
  async check({ fixture, spec }, patch, { setup, signal }) {
    const command = setup.scanner ?? spec.scanner ?? "";
    const checker = openChecker({
      root: fixture.root,
      command,
      sandbox: setup.sandbox,
      files: fixture.files.map(({ path }) => path),
    });
    const { passed, timedOut, output, seconds } = await checker
      .run(patch, { timeoutSeconds: TIMEOUT_SECONDS, signal })
      .finally(checker.close);
    const broken = timedOut || (!passed && NOT_STARTED.test(output));
    const text = broken
      ? `The scanner did not ${timedOut ? "finish" : "start"}. ${output}`
      : `A scanner reports:\n${output}`;
    return { passed: broken ? null : passed, text: text.slice(0, MAX_TEXT), spent: [], seconds };
  },
};
