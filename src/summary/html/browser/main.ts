import type { BrowserView } from "../../../kinds/page.ts";
import { byId } from "../../../render/browser/dom.ts";
import { startTheme } from "../../../render/browser/theme.ts";
import { readAttempts } from "./attempts.ts";
import { startList } from "./list.ts";
import { startRoutes } from "./route.ts";

/** Starts the script of `report.html`. `scripts/build.mjs` generates the call, with each kind's view by its name. */
export function startReport(views: Record<string, BrowserView>): void {
  startTheme(byId("theme"));
  const attempts = readAttempts(views);
  startRoutes(attempts, startList(attempts));
  for (const view of Object.values(views)) view.start?.();
}
