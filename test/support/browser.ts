import { execFileSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { type BrowserContextOptions, chromium } from "playwright-core";
import { onTestFinished, type TestContext } from "vitest";
import { needProgram } from "./needs.ts";
import { scratch } from "./project.ts";

/** Opens a file in the system's Chromium, offline. `problems` gathers errors, dialogs and requests for anything else. */
export async function openPage(context: TestContext, file: string, options: BrowserContextOptions = {}) {
  needProgram(context, "chromium");
  const browser = await chromium.launch({
    executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
    env: { PATH: process.env.PATH ?? "", HOME: scratch() },
    args: ["--host-resolver-rules=MAP * ~NOTFOUND"],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true, ...options });
  const url = pathToFileURL(file).href;
  const problems: string[] = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("request", (request) => request.url().split("#")[0] !== url && problems.push(`request: ${request.url()}`));
  page.on("dialog", (dialog) => {
    problems.push(`dialog: ${dialog.message()}`);
    void dialog.dismiss();
  });
  await page.goto(url);
  return { page, url, problems };
}
