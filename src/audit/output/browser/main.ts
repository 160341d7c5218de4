import { byId, readData } from "../../../render/browser/dom.ts";
import { startTheme } from "../../../render/browser/theme.ts";
import type { ListedSession } from "../rows.ts";
import { startClaimList } from "./claims.ts";
import { startRoutes } from "./route.ts";
import { startSessionList } from "./sessions.ts";

const sessions = readData<ListedSession[]>(byId("data"));
startTheme(byId("theme"));
startRoutes([startClaimList(sessions), startSessionList(sessions)]);
