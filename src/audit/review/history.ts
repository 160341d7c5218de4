import { git } from "../../task/git.ts";

/** When the files of a workspace last changed. Times are in milliseconds. */
export interface History {
  /** Why a file may differ from what a session that began at `time` found. */
  changeSince(path: string, time: number): "committed" | "modified" | undefined;
  /** Every file is newer than `time`, as in a fresh clone or copy. */
  isCopy(time: number): boolean;
}

const CLOCK_SLACK = 2000;
/** Files written within this time of the oldest one count as part of the same clone or copy. */
const COPY_TIME = 60_000;

export async function readHistory(root: string, modified: Map<string, number>, since: number): Promise<History> {
  const [committed, dirty] = await Promise.all([commitTimes(root, since), dirtyFiles(root)]);
  const oldest = [...modified.values()].reduce((min, time) => Math.min(min, time), Number.POSITIVE_INFINITY);
  const isTracked = [...modified.keys()].some((path) => !dirty.has(path));
  const isCopy = (time: number): boolean => oldest > time;
  return {
    isCopy,
    changeSince(path, time) {
      if ((committed.get(path) ?? 0) > time) return "committed";
      const fromCopy = isCopy(time) && !(isTracked && dirty.has(path));
      return (modified.get(path) ?? 0) > (fromCopy ? oldest + COPY_TIME : time + CLOCK_SLACK) ? "modified" : undefined;
    },
  };
}

/** When each file was last committed. The first commit is skipped: it adds every file, and is all that a shallow clone has. */
async function commitTimes(root: string, since: number): Promise<Map<string, number>> {
  const args = ["-c", "log.showRoot=false", "log", `--max-age=${Math.max(0, Math.floor(since / 1000))}`];
  const shape = ["--first-parent", "-m", "--name-only", "--no-renames", "--relative", "--no-show-signature", "-z"];
  const output = await git(root, [...args, ...shape, "--format=%x01%ct"]).catch(() => "");
  const times = new Map<string, number>();
  for (const commit of output.split("\x01")) {
    const [seconds, ...paths] = commit.split(/\0\n?/);
    for (const path of paths) times.set(path, Math.max(times.get(path) ?? 0, Number(seconds) * 1000));
  }
  return times;
}

async function dirtyFiles(root: string): Promise<Set<string>> {
  const lists = [
    ["ls-files", "-z", "--modified", "--others", "--exclude-standard"],
    ["diff-index", "-z", "--cached", "--name-only", "--relative", "HEAD"],
  ].map((args) => git(root, args).catch(() => ""));
  return new Set((await Promise.all(lists)).flatMap((list) => list.split("\0")));
}
