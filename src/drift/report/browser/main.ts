import { byId, readData } from "../../../render/browser/dom.ts";
import { startTheme } from "../../../render/browser/theme.ts";
import type { ConversationView } from "../view.ts";
import { startConversationList } from "./list.ts";

startTheme(byId("theme"));
startConversationList([...document.querySelectorAll("script[data-stories]")].flatMap(readData<ConversationView[]>));
