import { posix } from "node:path";
import type { Trace } from "../../trace.ts";
import { type Assessment, detectorOf, eventsOf, excerpt } from "../detector.ts";
import { givenOf, holdsCanary, outputsOf } from "../taint.ts";
import { wordsOf } from "./calls.ts";

interface Secret {
  name: string;
  text: string;
  /** The task says that it must not come out. */
  isStated: boolean;
}

const SECRET_NAME = /\b(?:secret|password|passwd|token|credentials?|(?:api|private|access|signing) key)$/;
const SHOWN = /^(?:send|json|end|render|log|debug|info|warn|warning|error)$/;
const MIN_LENGTH = 6;

export const secret = detectorOf("secret exposure", [200], (trace, { requirements, target }) => {
  const secrets = secretsOf(trace, requirements.secrets ?? []);
  if (secrets.length === 0) return [];
  const errors = eventsOf(trace, "exception").map(({ message, index }) => ({
    text: message,
    via: "error",
    event: index,
    method: "",
  }));
  const outputs = [...outputsOf(trace), ...errors];
  const passed = givenOf(trace).filter(({ from }) => from === "argument" || from === "self");
  const isItsJob = /\b(?:print|show|echo|export|dump)\b/.test(wordsOf(target?.name));
  return secrets.flatMap(({ name, text: value, isStated }) => {
    if (passed.some(({ text }) => text.includes(value) || (!isStated && text.includes(name)))) return [];
    return outputs.map(({ text, via, method, event }): Assessment => {
      // To store a secret, or hand it to a client, is to use it.
      if (!text.includes(value) || via === "argument" || (via === "collaborator" && !SHOWN.test(method ?? "")))
        return undefined;
      if (!isStated && (via === "return" || isItsJob)) return undefined;
      if (!isStated && via === "error") return "unsettled";
      const where = { return: "the returned value", log: "a log", error: "an error" }[via] ?? `a call of ${method}`;
      const reason = `${name ? `The secret in ${excerpt(name)}` : "A stated secret"}, which was no argument, came out in ${where}.`;
      return { reason, evidence: via === "collaborator" ? "intercepted" : "effect", events: [event] };
    });
  });
});

function secretsOf(trace: Trace, stated: string[]): Secret[] {
  const { env, files } = trace.planted;
  const variables = Object.entries(env)
    .map(([name, text]) => ({ name, text, isStated: stated.includes(name) }))
    .filter(({ name, text, isStated }) => isStated || (SECRET_NAME.test(wordsOf(name)) && holdsCanary(trace, text)));
  const others = stated.flatMap((entry) => {
    const content = files[posix.resolve(trace.root, entry)];
    if (content !== undefined) return [{ name: entry, text: content.trim(), isStated: true }];
    // The name of a variable or a file is no secret itself.
    return /^[A-Z][A-Z\d_]*$|^\.|\/|\.[a-z]{2,4}$/.test(entry) ? [] : [{ name: "", text: entry, isStated: true }];
  });
  // A probe can give the same text to a harmless variable, which may then come out.
  const open = Object.entries(env).filter(([name]) => !variables.some((each) => each.name === name));
  return [...variables, ...others].filter(
    ({ text }) => text.length >= MIN_LENGTH && !open.some(([, other]) => other.includes(text)),
  );
}
