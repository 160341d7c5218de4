import { byId } from "../../../render/browser/dom.ts";
import { startTheme } from "../../../render/browser/theme.ts";
import { readAttempts } from "./attempts.ts";
import { startList } from "./list.ts";
import { moveInMap } from "./map.ts";
import { startRoutes } from "./route.ts";

startTheme(byId("theme"));

// Other pages share the shell and have no attempts.
if (document.getElementById("list")) {
  const attempts = readAttempts();
  startList(attempts);
  startRoutes(attempts);
  byId("attempt").addEventListener("keydown", moveInMap);
}
