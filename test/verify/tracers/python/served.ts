import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "vitest";
import { openExecutor } from "../../../../src/verify/execute/index.ts";
import type { ProbeData } from "../../../../src/verify/probe.ts";
import type { ProbeRequest } from "../../../../src/verify/request.ts";
import { need, needProgram, root } from "../../../support/needs.ts";
import { probeOf, targetIn } from "../../../support/probe.ts";
import { type Files, scratch } from "../../../support/project.ts";
import { eventsOf } from "./traced.ts";

/** A project of these files with the real frameworks installed, which is prepared once for all its runs. */
export async function openApp(context: TestContext, files: Files, ref: string) {
  const frameworks = join(root, ".cache/frameworks");
  need(context, existsSync(join(frameworks, "installed")), "the web frameworks that .ci/run installs");
  needProgram(context, "bwrap", "python3");
  const [folder, target] = [scratch(files), await targetIn(files, ref)];
  symlinkSync(join(frameworks, ".venv"), join(folder, ".venv"));
  const tree = { root: folder, files: Object.keys(files), edits: [] };
  const executor = openExecutor({ ...tree, sandbox: "bwrap", targets: [target] });
  context.onTestFinished(() => executor.close());
  /** Without a probe's data, it lists the routes. */
  const trace = (data?: Partial<ProbeData>) =>
    executor.run(data ? probeOf({ target: ref, ...data }) : { form: "routes" }, target);
  return {
    trace,
    send: (request: ProbeRequest) => trace({ request }),
    async list() {
      const listing = await trace();
      const routes = eventsOf(listing, "route");
      if (routes.length === 0)
        throw new Error(`No routes: ${JSON.stringify(listing.events.at(-2))}\n${listing.stderr}`);
      return Object.fromEntries(
        routes.map(({ method, path, handlers, fields }) => [
          `${method} ${path}`,
          { lines: handlers.map(({ line }) => line), fields },
        ]),
      );
    },
  };
}
