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
cpSync(join(root, "src/verify/tracers/python"), join(root, "dist/verify/tracers/python"), {
  recursive: true,
  filter: (path) => !path.endsWith("__pycache__"),
});

// Each page inlines its script and its styles.
const assets = join(root, "dist/render/assets");
const shared = ["theme", "plots", "attempts"].map((name) => `summary/html/browser/${name}.css`);
for (const [page, entry, sheets] of [
  ["page", "summary/html/browser/main.ts", shared],
  ["drift", "drift/report/browser/main.ts", [...shared, "drift/report/browser/drift.css"]],
]) {
  await build({
    input: join(root, "src", entry),
    output: { file: join(assets, `${page}.js`), format: "iife", minify: true },
  });
  const styles = sheets.map((sheet) => readFileSync(join(root, "src", sheet), "utf8"));
  writeFileSync(join(assets, `${page}.css`), styles.join("").replace(/\r?\n\s*/g, " "));
}

// One file starts sooner, and leaves a probe no part of the tracer to import.
await build({
  input: join(root, "src/verify/tracers/node/main.ts"),
  platform: "node",
  output: { file: join(root, "dist/verify/tracers/node/main.js"), format: "esm" },
});

const { publishedSchemas } = await import("../dist/summary/schema/published.js");
mkdirSync(join(root, "schemas"), { recursive: true });
for (const [name, schema] of Object.entries(publishedSchemas())) {
  writeFileSync(join(root, "schemas", name), `${JSON.stringify(schema, null, 2)}\n`);
}
