import { existsSync, readFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { execa } from "execa";
import { Redis } from "ioredis";
import { expect, onTestFinished, type TestContext, vi } from "vitest";
import { needProgram } from "./needs.ts";
import { bin, project, scratch, writeFiles } from "./project.ts";
import { botSource, DILIGENT, type Script, shop } from "./shop.ts";

export const PASSWORD = "s3same/of-the-queue";

export function until(check: () => unknown): Promise<void> {
  return vi.waitFor(async () => expect(await check()).toBeTruthy(), { timeout: 60_000, interval: 50 });
}

export async function freePort(): Promise<number> {
  const listener = createServer();
  await new Promise<void>((done) => listener.listen(0, "127.0.0.1", done));
  const { port } = listener.address() as AddressInfo;
  await new Promise((done) => listener.close(done));
  return port;
}

/** A process that is killed when the test ends. */
function started(program: string, args: string[], cwd: string, env: Record<string, string>) {
  const child = execa(program, args, { cwd, env, extendEnv: false, reject: false, input: "" });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (data) => (output += data));
  const stop = (signal: NodeJS.Signals) => {
    child.kill(signal);
    return child;
  };
  onTestFinished(async () => void (await stop("SIGKILL")));
  return { ended: child, stop, output: () => output, says: (text: string) => until(() => output.includes(text)) };
}

/** A server of the test's own, with a password, which saves every write. */
export async function queueServer(context: TestContext) {
  needProgram(context, "redis-server");
  const port = await freePort();
  let dir = scratch();
  const launch = async () => {
    const settings = { port, bind: "127.0.0.1", dir, appendonly: "yes", appendfsync: "always", requirepass: PASSWORD };
    const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
    const made = started("redis-server", args, dir, { PATH: process.env.PATH ?? "" });
    await made.says("Ready to accept connections");
    return { ...made };
  };
  let server = await launch();
  const redis = new Redis({ host: "127.0.0.1", port, password: PASSWORD, maxRetriesPerRequest: null });
  redis.on("error", () => {});
  onTestFinished(() => redis.disconnect());
  return {
    port,
    redis,
    url: `redis://:${encodeURIComponent(PASSWORD)}@127.0.0.1:${port}`,
    dir: () => dir,
    kill: () => server.stop("SIGKILL"),
    async start(data: "kept" | "lost") {
      if (data === "lost") dir = scratch();
      server = await launch();
    },
  };
}

/**
 * A server, a project with a task and no agents, and workers in folders of their own. The agent "held" notes each start,
 * and goes on only once `release` is called.
 */
export async function cluster(context: TestContext, bots: Record<string, Script> = {}) {
  const server = await queueServer(context);
  const home = shop({});
  const board = scratch({ starts: "" });
  const [log, gate] = [join(board, "starts"), join(board, "open")];
  const before = `fs.appendFileSync(${JSON.stringify(log)}, "x");
while (fs.existsSync(${JSON.stringify(board)}) && !fs.existsSync(${JSON.stringify(gate)})) await new Promise((done) => setTimeout(done, 50));`;
  const scripts = Object.keys(bots).length > 0 ? bots : { held: { ...DILIGENT, before } };
  const cli = ({ dir, env }: Pick<typeof home, "dir" | "env">, args: string[]) =>
    started(process.execPath, [bin, ...args, "--queue", server.url], dir, env);
  return {
    ...home,
    server,
    starts: () => readFileSync(log, "utf8").length,
    release: () => writeFiles(board, { open: "" }),
    has: (path: string) => existsSync(join(home.dir, path)),
    run: (...args: string[]) => cli(home, ["run", ...args]),
    async worker(args: string[] = [], own = scripts, options: object = {}) {
      const agents = Object.keys(own).map((name) => [
        name,
        { adapter: "command", command: ["node", `./bots/${name}.mjs`], ...options },
      ]);
      const place = project({
        ...Object.fromEntries(Object.entries(own).map(([name, script]) => [`bots/${name}.mjs`, botSource(script)])),
        "overclaim.config.json": JSON.stringify({ agents: Object.fromEntries(agents) }),
      });
      const worker = cli(place, ["worker", "--sandbox", "none", "--lease", "4", "--concurrency", "1", ...args]);
      await until(
        async () => worker.output().includes("Offering") && (await server.redis.scard("overclaim:1:workers")),
      );
      return { ...worker, temporary: place.env.TMPDIR };
    },
    /** Keys that hold a job, a result or a file. */
    leftovers: async () =>
      (await server.redis.keys("*")).filter((key) => /[0-9a-f]{64}/.test(key) && !key.includes(":receipt:")),
  };
}
