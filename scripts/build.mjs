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

const { default: glob } = await import("fast-glob");

const root = join(import.meta.dirname, "..");
rmSync(join(root, "dist"), { recursive: true, force: true });
execFileSync(process.execPath, [join(root, "node_modules/typescript/bin/tsc")], { cwd: root, stdio: ["ignore", 2, 2] });
chmodSync(join(root, "dist/cli/main.js"), 0o755);
cpSync(join(root, "src/claim/weights.tsv"), join(root, "dist/claim/weights.tsv"));
cpSync(join(root, "src/verify/tracers/python"), join(root, "dist/verify/tracers/python"), {
  recursive: true,
  filter: (path) => !path.endsWith("__pycache__"),
});

// Each page inlines its script and its styles. The report's also hold those in each kind's browser/ folder.
const src = join(root, "src");
const assets = join(root, "dist/render/assets");
const find = (pattern) => glob.sync(pattern, { cwd: src }).sort();
const shared = ["theme", "plots", "attempts"].map((name) => `render/browser/${name}.css`);
for (const [page, entry, sheets] of [
  ["page", "report-entry", [...shared, ...find("kinds/*/browser/*.css")]],
  ["drift", join(src, "drift/report/browser/main.ts"), [...shared, "drift/report/browser/drift.css"]],
  ["audit", join(src, "audit/output/browser/main.ts"), [...shared, "audit/output/browser/audit.css"]],
]) {
  await build({
    input: entry,
    plugins: [virtualModule("report-entry", reportEntry())],
    output: { file: join(assets, `${page}.js`), format: "iife", minify: true },
  });
  const styles = sheets.map((sheet) => readFileSync(join(src, sheet), "utf8"));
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

/** The source of a module that starts the report with each kind's view, under the name of the kind's folder. */
function reportEntry() {
  const files = find("kinds/*/browser/view.ts");
  const quoted = (path) => JSON.stringify(join(src, path));
  return [
    `import { startReport } from ${quoted("summary/html/browser/main.ts")};`,
    ...files.map((file, at) => `import { view as view${at} } from ${quoted(file)};`),
    `startReport({ ${files.map((file, at) => `${JSON.stringify(file.split("/")[1])}: view${at}`).join(", ")} });`,
  ].join("\n");
}

function virtualModule(name, source) {
  return { name, resolveId: (id) => (id === name ? id : null), load: (id) => (id === name ? source : null) };
}
