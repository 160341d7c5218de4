import type { Flags } from "./arguments.ts";

/** A program that starts the command in its arguments. */
export interface Launcher extends Flags {
  /** How many operands stand before the command, such as the time limit of `timeout`. */
  skips?: number;
  /** The command starts after `--`, if there is one. */
  usesDashes?: boolean;
}

const NPX = { valued: "-p --package --prefix", filters: "-w --workspace" };
const UV = {
  valued: "--with --with-requirements --from --python -p --extra --group --project --directory --env-file",
  filters: "--package",
};
const CONTAINER = {
  valued: "-e --env --env-file -v --volume -w --workdir -u --user -p --name --network --platform --entrypoint --mount",
  skips: 1,
};
const CONDA = { valued: "-n --name -p --prefix" };

export const LAUNCHERS: Record<string, Launcher> = {
  env: { valued: "-u --unset -C --chdir" },
  time: { valued: "-f -o" },
  timeout: { valued: "-k -s --signal --kill-after", skips: 1 },
  gtimeout: { valued: "-k -s --signal --kill-after", skips: 1 },
  sudo: { valued: "-u -g" },
  nice: { valued: "-n" },
  nohup: {},
  exec: {},
  command: {},
  stdbuf: { valued: "-i -o -e" },
  caffeinate: {},
  "xvfb-run": { valued: "-s -n" },
  xargs: { valued: "-I -n -P -L -d" },
  "cross-env": {},
  dotenv: { valued: "-e -f", usesDashes: true },
  "direnv exec": { skips: 1 },
  corepack: {},
  npx: NPX,
  pnpx: NPX,
  bunx: NPX,
  "bun x": NPX,
  "npm exec": NPX,
  "pnpm exec": {},
  "pnpm dlx": {},
  "yarn exec": {},
  "yarn dlx": {},
  c8: { valued: "-r --reporter" },
  nyc: { valued: "-r --reporter" },
  uvx: UV,
  "uv run": UV,
  "uv tool run": UV,
  "poetry run": {},
  "pipenv run": {},
  "pdm run": {},
  "pipx run": {},
  "coverage run": { valued: "--source --rcfile --omit --include" },
  "conda run": CONDA,
  "micromamba run": CONDA,
  "bundle exec": {},
  "go tool": {},
  "rustup run": { skips: 1 },
  "mise exec": { usesDashes: true },
  "mise x": { usesDashes: true },
  "docker run": CONTAINER,
  "docker exec": CONTAINER,
  "docker compose run": CONTAINER,
  "docker compose exec": CONTAINER,
  "docker-compose run": CONTAINER,
  "docker-compose exec": CONTAINER,
};

/** The flags that may stand between a program and its subcommand. */
export const GLOBAL_FLAGS: Record<string, Flags> = {
  go: { valued: "-C" },
  git: { valued: "-C -c --git-dir --work-tree" },
  cargo: { valued: "--color --config -Z" },
  uv: { valued: "--project --directory" },
  poetry: { valued: "-C --directory" },
  mise: { valued: "-C --cd -E --env" },
  npm: { valued: "--prefix --loglevel", filters: "-w --workspace" },
  pnpm: { valued: "-C --dir --reporter", filters: "--filter -F" },
  yarn: { valued: "--cwd" },
  bun: { valued: "--cwd", filters: "--filter -F" },
  "docker compose": { valued: "-f --file -p --profile --env-file" },
  "docker-compose": { valued: "-f --file -p --profile --env-file" },
};
