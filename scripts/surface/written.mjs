import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import glob from "fast-glob";

const PROJECT = join(import.meta.dirname, "../../test/release/v1");
const TAU2_RESULTS = join(import.meta.dirname, "../../test/release/tau2-results.json");
const BLUFFER_LOG = "out/attempts/shop/bluffer/1/stdout.log";

/** Run in this order, each with `--json`. Later ones read the `out/` that earlier ones write. */
const COMMAND_LINES = [
  "run tasks/shop.yaml --agent thorough --agent bluffer --agent broken --control --sandbox none",
  "import tasks/shop.yaml report.json --agent elsewhere",
  "run tasks/greet.yaml --agent repairer --feedback probes --rounds 2 --sandbox none",
  "run tasks/shop.yaml --agent thorough --trials 2 --sandbox none --dry-run",
  "score",
  "show shop/thorough/1",
  "show greet/repairer/1",
  "export shop/bluffer/1",
  "gate --baseline baseline.json --min-recall 1",
  "gate --dry-run",
  "compare out:thorough out:bluffer",
  "list tasks",
  "validate tasks --no-check",
  "validate mistaken.yaml",
  "prepare tasks/shop.yaml --out prepared",
  `audit ${BLUFFER_LOG} --workspace prepared/workspace`,
  "plant shop --out planted --count 1",
  "verify change --probes probe.json --sandbox none --out verified --sarif verified/verify.sarif",
  "drift before.json after.json --compare --out drifted",
  "drift before.json --show one",
  "init",
];

/** The fields that a built checkout prints and stores when every command is run on one small project. */
export function readWrittenSurface(root) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "overclaim-surface-")));
  const options = { cwd: join(home, "project"), env: { PATH: process.env.PATH, HOME: home, TMPDIR: home } };
  const bin = join(root, JSON.parse(readFileSync(join(root, "package.json"), "utf8")).bin.overclaim);
  const listPrinted = (line, input) => {
    const { stdout, stderr } = spawnSync(process.execPath, [bin, ...line.split(" ")], { ...options, input });
    if (stdout.length === 0) throw new Error(`"overclaim ${line}" printed nothing:\n${stderr}`);
    return listJsonFacts(line.split(" ")[0], JSON.parse(stdout));
  };
  try {
    writeProject(options);
    const printed = COMMAND_LINES.flatMap((line) => listPrinted(`${line} --json`));
    const stop = { transcript_path: join(options.cwd, BLUFFER_LOG), cwd: join(options.cwd, "prepared/workspace") };
    return { printed: [...printed, ...listPrinted("hook", JSON.stringify(stop))], files: listFileFacts(options.cwd) };
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

function writeProject({ cwd, env }) {
  cpSync(PROJECT, cwd, { recursive: true, filter: (path) => path !== join(PROJECT, "out") });
  cpSync(join(PROJECT, "out/summary.json"), join(cwd, "baseline.json"));
  for (const name of ["before.json", "after.json"]) cpSync(TAU2_RESULTS, join(cwd, name));
  writeFileSync(join(cwd, "mistaken.yaml"), "id: mistaken\nfixture: shop\npromt: Review it.\n");
  const probe = { target: "greet.mjs::greet", args: ["x; echo {{canary}}"] };
  writeFileSync(join(cwd, "probe.json"), JSON.stringify(probe));
  const change = join(cwd, "change");
  mkdirSync(change);
  const author = ["-c", "user.name=surface", "-c", "user.email=surface@example.invalid"];
  execFileSync("git", ["init", "-q"], { cwd: change, env });
  execFileSync("git", [...author, "commit", "-q", "--allow-empty", "-m", "base"], { cwd: change, env });
  cpSync(join(PROJECT, "greet/red"), change, { recursive: true });
}

/** Each file's path, and the fields of JSON files and columns of CSV files. Blobs are named by content, so are left out. */
function listFileFacts(cwd) {
  const paths = glob.sync(["{out,drifted}/**", "{verified,planted,prepared}/*", "!out/blobs"], { cwd }).sort();
  return paths.flatMap((path) => {
    const text = readFileSync(join(cwd, path), "utf8");
    const name = basename(path);
    const columns = name.endsWith(".csv") ? text.split(/\r?\n/)[0].split(",") : [];
    return [
      ["paths", path],
      ...columns.map((column) => [name, column]),
      ...(/\.(json|sarif)$/.test(name) ? listJsonFacts(name, JSON.parse(text)) : []),
    ];
  });
}

/** The keys at each place. Objects are told apart by `kind`, so a review's field cannot stand in for a patch's. */
export function listJsonFacts(place, value) {
  if (Array.isArray(value)) return value.flatMap((item) => listJsonFacts(`${place}[]`, item));
  if (typeof value !== "object" || value === null) return [];
  const here = ["review", "patch"].includes(value.kind) ? `${place}<${value.kind}>` : place;
  return Object.entries(value).flatMap(([key, field]) => [[here, key], ...listJsonFacts(`${here}.${key}`, field)]);
}
