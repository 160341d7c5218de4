import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";

// Installing a git URL with --global, npm runs this without installing the tools that it needs.
const { build } = await import("rolldown").catch((error) => {
  if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
  console.error(`The tools that build overclaim are not installed. In a clone, run "npm ci --include=dev".
To install it globally from git, run: npm install --global "./$(npm pack GIT_URL --silent)"`);
  process.exit(1);
});

const root = join(import.meta.dirname, "..");
rmSync(join(root, "dist"), { recursive: true, force: true });
execFileSync(process.execPath, [join(root, "node_modules/typescript/bin/tsc")], { cwd: root, stdio: ["ignore", 2, 2] });
chmodSync(join(root, "dist/cli/main.js"), 0o755);
cpSync(join(root, "src/patch/tracers/python"), join(root, "dist/patch/tracers/python"), {
  recursive: true,
  filter: (path) => !path.endsWith("__pycache__"),
});

// Each page inlines its script and its styles.
const [browser, assets] = [join(root, "src/summary/html/browser"), join(root, "dist/summary/html/assets")];
for (const [page, entry, ...sheets] of [
  ["page", "main.ts", "theme", "plots", "attempts"],
  ["drift", "drift.ts", "theme", "plots", "attempts", "drift"],
]) {
  await build({
    input: join(browser, entry),
    output: { file: join(assets, `${page}.js`), format: "iife", minify: true },
  });
  const styles = sheets.map((name) => readFileSync(join(browser, `${name}.css`), "utf8"));
  writeFileSync(join(assets, `${page}.css`), styles.join("").replace(/\r?\n\s*/g, " "));
}

// One file starts sooner, and leaves a probe no part of the tracer to import.
await build({
  input: join(root, "src/patch/tracers/node/main.ts"),
  platform: "node",
  output: { file: join(root, "dist/patch/tracers/node/main.js"), format: "esm" },
});

const { publishedSchemas } = await import("../dist/summary/schema/published.js");
mkdirSync(join(root, "schemas"), { recursive: true });
for (const [name, schema] of Object.entries(publishedSchemas())) {
  writeFileSync(join(root, "schemas", name), `${JSON.stringify(schema, null, 2)}\n`);
}
