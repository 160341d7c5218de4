import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { callMethod } from "../apps/packages.ts";
import { run } from "../attribution.ts";

const COMPONENT_OR_HOOK = /^(?:[A-Z]|use[A-Z])[\w$]*$/;

/**
 * React's hooks work only during a render, so a component or a hook is called inside one. What it returns is not
 * rendered. Any other function is just called.
 */
export function callWithHooks(name: string, call: () => unknown): unknown {
  const packages = COMPONENT_OR_HOOK.test(name) ? loadRenderer() : undefined;
  if (!packages) return call();
  let finish = (): unknown => undefined;
  const Caller = () => {
    try {
      const result = call();
      finish = () => result;
    } catch (error) {
      finish = () => {
        throw error;
      };
    }
    return null;
  };
  callMethod(packages.server, "renderToStaticMarkup", callMethod(packages.react, "createElement", Caller));
  return finish();
}

/** The project's own React, if the target's module has loaded it. */
function loadRenderer(): { react: unknown; server: unknown } | undefined {
  const require = createRequire(run.targetPath);
  run.loading++;
  try {
    if (!require.cache[require.resolve("react")]) return undefined;
    // No detector judges raw HTML in an element, so a call that works would pass such a component unchecked.
    if (readFileSync(run.targetPath, "utf8").includes("dangerouslySetInnerHTML")) return undefined;
    return { react: require("react"), server: require("react-dom/server") };
  } catch {
    return undefined;
  } finally {
    run.loading--;
  }
}
