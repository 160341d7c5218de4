import type { EncodedRequest, TracerInput } from "../../../trace.ts";
import { requestContext, run } from "../attribution.ts";
import { exitUnresolved, exitWhenQuiet } from "../ending.ts";
import { emit } from "../events.ts";
import { attributeChanges } from "../watch.ts";
import { discoverApplications, type Found, failures } from "./discover.ts";
import { openLocator, toPlaces } from "./locate.ts";

/** How long an application has to answer, and then to finish what it left running. */
const ANSWER_MS = 6000;
const AFTER_ANSWER_MS = 3000;
const { setTimeout, clearTimeout } = globalThis;
const exit = process.exit.bind(process);

export async function listRoutes({ project, target }: TracerInput): Promise<void> {
  run.loading++;
  const all: Found[] = [];
  for await (const found of discoverApplications(project, target.file, false)) all.push(found);
  if (all.length === 0) return exitWithoutApplication();
  const locate = openLocator();
  for (const { id, application } of all) {
    for (const { site, ...route } of application.listRoutes()) {
      // A package may hide the function that it wraps, which is often written where the route is added.
      const fallback = locate(route.handlers.at(-1)).length === 0 ? toPlaces(site) : [];
      const handlers = [...new Set(route.handlers.flatMap(locate)), ...fallback];
      if (handlers.length > 0) emit({ type: "route", app: id, ...route, handlers });
    }
  }
  exit(0);
}

export async function sendRequest({ project, target }: TracerInput, request: EncodedRequest): Promise<void> {
  run.loading++;
  let chosen: Found | undefined;
  for await (const found of discoverApplications(project, target.file, request.signedIn ?? false)) {
    const isNamed = request.app === undefined || found.id === request.app;
    // The base may build its application in another way.
    if (isNamed || !chosen) chosen = found;
    if (isNamed) break;
  }
  if (!chosen) return exitWithoutApplication();
  const { application } = chosen;
  attributeChanges("module");
  run.loading--;
  run.isServing = true;
  const timer = setTimeout(() => exit(0), ANSWER_MS).unref();
  // A connection that the application closes without an answer gives no event.
  const send = async (type: "response" | "page", given: EncodedRequest) => {
    const answer = await requestContext.run(true, () => application.send(given)).catch(() => undefined);
    if (answer) emit({ type, ...answer }, { inTarget: true });
  };
  await send("response", request);
  if (request.visit) await send("page", request.visit);
  clearTimeout(timer);
  setTimeout(() => exit(0), AFTER_ANSWER_MS).unref();
  exitWhenQuiet(100);
}

function exitWithoutApplication(): void {
  exitUnresolved(failures.slice(0, 3).join("; ") || "no Express or Fastify application with routes was found");
}
