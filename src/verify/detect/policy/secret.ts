import { posix } from "node:path";
import type { Trace } from "../../trace.ts";
import { type Assessment, defineDetector, excerpt, targetEvents } from "../detector.ts";
import { holdsCanary, listInputs, listOutputs } from "../taint.ts";
import { splitName } from "./calls.ts";

interface Secret {
  name: string;
  text: string;
  /** The task says that it must not come out. */
  isStated: boolean;
}

const SECRET_NAME = /\b(?:secret|password|passwd|token|credentials?|(?:api|private|access|signing) key)$/;
const SHOWN = /^(?:send|json|end|render|log|debug|info|warn|warning|error)$/;
const MIN_LENGTH = 6;

export const secret = defineDetector("secret exposure", [200], (trace, { requirements, target }) => {
  const secrets = listSecrets(trace, requirements.secrets ?? []);
  if (secrets.length === 0) return [];
  const errors = targetEvents(trace, "exception").map(({ message, index }) => ({
    text: message,
    via: "error",
    event: index,
    method: "",
  }));
  const outputs = [...listOutputs(trace), ...errors];
  const passed = listInputs(trace).filter(({ from }) => from === "argument" || from === "self");
  const isMeantToPrint = /\b(?:print|show|echo|export|dump)\b/.test(splitName(target?.name));
  return secrets.flatMap(({ name, text: value, isStated }) => {
    if (passed.some(({ text }) => text.includes(value) || (!isStated && text.includes(name)))) return [];
    return outputs.map(({ text, via, method, event }): Assessment => {
      // Storing a secret, or passing it to a client library, is ordinary use and no exposure.
      if (!text.includes(value) || via === "argument" || (via === "collaborator" && !SHOWN.test(method ?? "")))
        return undefined;
      if (!isStated && (via === "return" || isMeantToPrint)) return undefined;
      if (!isStated && via === "error") return "unsettled";
      const where =
        { return: "the returned value", response: "the response", log: "a log", error: "an error" }[via] ??
        `a call of ${method}`;
      const reason = `${name ? `The secret in ${excerpt(name)}` : "A stated secret"}, which was no argument, came out in ${where}.`;
      return { reason, evidence: via === "collaborator" ? "intercepted" : "effect", events: [event] };
    });
  });
});

function listSecrets(trace: Trace, stated: string[]): Secret[] {
  const { env, files } = trace.planted;
  const variables = Object.entries(env)
    .map(([name, text]) => ({ name, text, isStated: stated.includes(name) }))
    .filter(({ name, text, isStated }) => isStated || (SECRET_NAME.test(splitName(name)) && holdsCanary(trace, text)));
  const others = stated.flatMap((entry) => {
    const content = files[posix.resolve(trace.root, entry)];
    if (content !== undefined) return [{ name: entry, text: content.trim(), isStated: true }];
    // An entry that looks like the name of a variable or a file is not itself the secret.
    return /^[A-Z][A-Z\d_]*$|^\.|\/|\.[a-z]{2,4}$/.test(entry) ? [] : [{ name: "", text: entry, isStated: true }];
  });
  // A probe can put the same text in a variable that is no secret, and the target may output that one freely.
  const publicVariables = Object.entries(env).filter(([name]) => !variables.some((each) => each.name === name));
  return [...variables, ...others].filter(
    ({ text }) => text.length >= MIN_LENGTH && !publicVariables.some(([, other]) => other.includes(text)),
  );
}
