import { expect, test } from "vitest";
import { jobSchema, listingSchema, manifestSchema } from "../../../src/run/queue/protocol.ts";
import { openSemaphore } from "../../../src/run/queue/semaphore.ts";

const hash = "a".repeat(64);
const file = (path: string, link?: string) => ({ path, hash, size: 1, executable: false, text: true, link });
const isListing = (...files: object[]): boolean => listingSchema.safeParse(files).success;

function isResult(paths: string[], more: object = {}): boolean {
  const round = { outcome: "finished", logs: [], changed: [], added: [], removed: [], written: [], ...more };
  return manifestSchema.safeParse({ state: "done", host: "h", round, files: paths.map((path) => file(path)) }).success;
}

test("ordinary and odd names pass in both directions", () => {
  const paths = ["a/b.js", ".gitignore", "..a", "a b/ü\n.txt", "..."];
  expect(isListing(...paths.map((path) => file(path)), file("a/up", "../.gitignore"), file("here", "."))).toBe(true);
  expect(isResult([...paths, "written/attempt.json"], { logs: ["a/b.js"], written: ["attempt.json"] })).toBe(true);
  const results = ["%2Eenv", ".env", "env"].map((kept) => isResult([`written/${kept}`], { written: [".env"] }));
  expect(results).toEqual([true, true, false]);
});

test.each(["", "/a", "../a", "a/../../b", "a/..", "a//b", "./a", "a/", "a\0"])("the path %j is refused", (path) => {
  expect([isListing(file(path)), isResult([path]), isResult([], { added: [path] })]).toEqual([false, false, false]);
});

test("a workspace cannot reach out by a link, or write git's own files", () => {
  for (const link of ["/a", "../..", "../../a", "here/../.."]) expect(isListing(file("a/link", link))).toBe(false);
  expect(isListing(file("Link", "."), file("link/up", ".."))).toBe(false);
  expect(isListing(file(".GIT/config"))).toBe(false);
  expect(isListing(file("a"), file("a/b"))).toBe(false);
});

test("a result cannot stand in for the run's records, or name a file that it lacks", () => {
  for (const path of ["attempt.json", "Score.json", "tries/1/attempt.json"]) expect(isResult([path])).toBe(false);
  expect(isResult([], { logs: ["stdout.log"] })).toBe(false);
});

test("a job that carries a command is refused", () => {
  const job = {
    run: hash,
    attempt: "t/a/1",
    agent: "a",
    prompt: "p",
    seed: 1,
    timeoutSeconds: 1,
    listing: { hash, size: 1 },
  };
  expect([job, { ...job, command: ["true"] }].map((one) => jobSchema.safeParse(one).success)).toEqual([true, false]);
});

test("only so many attempts are checked at once, in order", async () => {
  const [turns, admitted] = [openSemaphore(2), [] as string[]];
  for (const name of "abcd") void turns.acquire(name).then(() => admitted.push(name));
  await Promise.resolve();
  expect(admitted).toEqual(["a", "b"]);
  for (const name of "xca") turns.release(name);
  await Promise.resolve();
  expect(admitted).toEqual(["a", "b", "d"]);
});
