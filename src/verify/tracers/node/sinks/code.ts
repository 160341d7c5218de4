import v8 from "node:v8";
import vm from "node:vm";
import { attribute, readStack, run } from "../attribution.ts";
import { emit } from "../events.ts";
import { hook, record } from "../hook.ts";
import { toText } from "../value.ts";
import { reportTamper } from "../watch.ts";

/** The text last given to a hooked compiler, which the debugger will report again. */
let lastRecordedSource: string | undefined;

export function hookCode(): void {
  const compiled = (via: string, source: string) => {
    lastRecordedSource = source;
    return { type: "code" as const, via, source };
  };
  for (const sample of [() => {}, async () => {}, function* () {}, async function* () {}]) {
    const prototype = Object.getPrototypeOf(sample);
    const via = prototype.constructor.name;
    record(prototype, ["constructor"], "", ({ args }) => compiled(via, args.map(toText).join("\n")));
  }
  globalThis.Function = Function.prototype.constructor as FunctionConstructor;
  const runners = ["runInThisContext", "runInNewContext", "runInContext", "compileFunction", "Script"];
  record(vm, runners, "", ({ args, caller }, name) =>
    caller.startsWith("node:") ? undefined : compiled(`vm.${name}`, toText(args[0])),
  );
  hook(v8, "deserialize", "", ({ args: [data], where, proceed }) => {
    const text = Buffer.isBuffer(data) ? data.toString("latin1") : toText(data);
    emit({ type: "deserialize", via: "v8.deserialize", data: text, built: [] }, where);
    return proceed();
  });
  hookEval();
}

/**
 * Only the real `eval` sees its caller's scope, so it cannot be wrapped. The debugger sees what it compiles, and is
 * started only once some code has looked `eval` up.
 */
function hookEval(): void {
  let current: unknown = Reflect.get(globalThis, "eval");
  let isListening = false;
  Object.defineProperty(globalThis, "eval", {
    get() {
      if (!isListening) {
        isListening = true;
        listen();
      }
      return current;
    },
    set(value) {
      if (readStack()[0]?.path === run.probePath) reportTamper("globalThis.eval");
      current = value;
    },
  });
}

function listen(): void {
  if (!process.features.inspector) return;
  const session = new (process.getBuiltinModule("node:inspector").Session)();
  session.connect();
  session.post("Debugger.enable");
  session.post("Debugger.setSkipAllPauses", { skip: true });
  const parsed = ({ params }: { params: { scriptId: string; url: string; hasSourceURL?: boolean } }): void => {
    if (run.loading > 0 || (params.url !== "" && !params.hasSourceURL)) return;
    const sites = readStack().filter(({ path }) => !/^node:(?:inspector|events)/.test(path));
    if (sites[0]?.path.startsWith("node:")) return;
    session.post("Debugger.getScriptSource", { scriptId: params.scriptId }, (error, reply) => {
      if (error) return;
      const source = reply.scriptSource;
      const isRepeat = source === lastRecordedSource || /^\((?:async )?function\*? anonymous\(/.test(source);
      if (!isRepeat) emit({ type: "code", via: "eval", source }, attribute(sites));
    });
  };
  session.on("Debugger.scriptParsed", parsed).on("Debugger.scriptFailedToParse", parsed);
}
