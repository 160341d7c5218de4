import { readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { parse } from "yaml";
import { root } from "../needs.ts";
import { chatCompletions } from "./chat-completions.ts";
import { installPackage } from "./install.ts";
import { installPython } from "./install-python.ts";
import { MODEL_URL } from "./namespace.ts";
import type { RealCli } from "./rig.ts";

export const MINI = "mini-swe-agent==2.4.6";
export const AIDER = "aider-chat==0.86.2";
export const QWEN_VERSION = "0.24.4";

export const mini = loadRecipe("mini", async () => join(await installPython(MINI, "litellm==1.115.1"), "bin"));
export const aider = loadRecipe("aider", async () => join(await installPython(AIDER), "bin"));
export const qwen = loadRecipe("qwen", async () =>
  join(await installPackage("@qwen-code/qwen-code", QWEN_VERSION), ".bin"),
);

/** The agent as docs/recipes.md gives it. Only the server's address changes, and its program is put on PATH. */
function loadRecipe(name: string, install: () => Promise<string>): RealCli {
  return {
    protocol: chatCompletions,
    async agent() {
      const page = readFileSync(join(root, "docs/recipes.md"), "utf8");
      const configs = [...page.matchAll(/^```yaml\n(.*?)^```/gms)].map(([, text = ""]) =>
        parse(text.replaceAll("https://api.openai.com", MODEL_URL)),
      );
      const recipe = configs.find(({ agents }) => name in agents).agents[name];
      const bin = await install();
      const env = {
        PATH: [bin, dirname(process.execPath), process.env.PATH].join(delimiter),
        OPENAI_API_KEY: "dummy-key-for-tests",
        // LiteLLM would otherwise try to download its price list.
        LITELLM_LOCAL_MODEL_COST_MAP: "True",
      };
      // The sandbox hides this repository, since it holds the bundled tasks.
      return { ...recipe, env: { ...recipe.env, ...env }, expose: [join(root, ".cache")] };
    },
  };
}
