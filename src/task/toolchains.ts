// A check has a scratch HOME, which hides the packages that the user's build tools have downloaded. Each tool here gets
// a home of its own that reads those packages and writes elsewhere.
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseEnv } from "node:util";

export interface ToolchainFolders {
  /** The copy of the repository that each run's copy is made from. */
  base: string;
  /** The paths in it, relative, shallowest first. */
  paths: string[];
  /** Writable by all the runs of one checker, at the same time. */
  shared: string;
}

export interface Toolchain {
  /** `cwd` is where the check finds its copy. */
  env(cwd: string): Record<string, string>;
  /** The user's folders that it reads. */
  reads: string[];
}

export function prepareToolchains(folders: ToolchainFolders): Toolchain {
  const all = [prepareGo, prepareCargo, prepareMaven, prepareGradle].map((prepare) => prepare(folders));
  return {
    env: (cwd) => Object.assign({}, ...all.map(({ env }) => env(cwd))),
    reads: all.flatMap(({ reads }) => reads),
  };
}

/** Go's build cache goes by content and allows several writers, so all runs share one. */
function prepareGo({ shared }: ToolchainFolders): Toolchain {
  const config =
    process.platform === "darwin"
      ? join(homedir(), "Library/Application Support")
      : userFolder("XDG_CONFIG_HOME", ".config");
  const saved = parseEnv(readIfPresent(process.env.GOENV || join(config, "go/env")));
  const setting = (name: string): string => process.env[name] || saved[name] || "";
  const modules =
    setting("GOMODCACHE") || join(setting("GOPATH").split(delimiter)[0] || join(homedir(), "go"), "pkg/mod");
  const kept = ["GOTOOLCHAIN", "GOEXPERIMENT", "CGO_ENABLED"].filter(setting).map((name) => [name, setting(name)]);
  const env = {
    ...Object.fromEntries(kept),
    GOCACHE: join(shared, "go-build"),
    GOMODCACHE: join(shared, "go-modules"),
    // The downloads in a module cache are laid out as a proxy serves them.
    GOPROXY: pathToFileURL(join(modules, "cache/download")).href,
    GOSUMDB: "off",
    // A remembered test result would hide a flaky test.
    GOFLAGS: `${setting("GOFLAGS")} -count=1`.trim(),
  };
  return { env: () => env, reads: [modules] };
}

/** Cargo locks its home and unpacks crates into it, so only what it reads is linked. */
function prepareCargo({ shared, paths }: ToolchainFolders): Toolchain {
  const [cargo, rustup] = [userFolder("CARGO_HOME", ".cargo"), userFolder("RUSTUP_HOME", ".rustup")];
  const home = join(shared, "cargo");
  for (const name of ["bin", "config", "config.toml", "registry/index", "registry/cache", "git/db"]) {
    if (!existsSync(join(cargo, name))) continue;
    mkdirSync(dirname(join(home, name)), { recursive: true });
    symlinkSync(join(cargo, name), join(home, name));
  }
  const target = join(dirname(paths.find((path) => basename(path) === "Cargo.toml") ?? "."), "target");
  const env = (cwd: string) => ({
    CARGO_HOME: home,
    CARGO_NET_OFFLINE: "true",
    RUSTUP_HOME: rustup,
    RUSTUP_AUTO_INSTALL: "0",
    // The user's config may name a build folder or a compiler cache outside the copy.
    CARGO_TARGET_DIR: join(cwd, target),
    CARGO_BUILD_BUILD_DIR: join(cwd, target),
    RUSTC_WRAPPER: "",
  });
  return { env, reads: [cargo, rustup] };
}

/** Java takes the home folder from the system's list of users, so Maven finds `~/.m2` whatever HOME says. */
function prepareMaven(): Toolchain {
  const given = `${process.env.MAVEN_OPTS ?? ""} ${process.env.MAVEN_ARGS ?? ""}`;
  // The other options may hold passwords.
  const locations = [...given.matchAll(/-D(?:maven\.repo\.local|user\.home)=(\S+)/g)];
  const home = userFolder("MAVEN_USER_HOME", ".m2");
  const env = {
    MAVEN_USER_HOME: home,
    MAVEN_OPTS: locations.map(([option]) => option).join(" "),
    MAVEN_ARGS: "--offline",
  };
  return { env: () => env, reads: [home, ...locations.map(([, path = ""]) => path)] };
}

/**
 * Gradles that share a home must talk over the network, so each copy has its own, inside the `.gradle` that is cached.
 * The wrapper writes a lock beside the distribution, which is therefore copied.
 */
function prepareGradle({ base, paths }: ToolchainFolders): Toolchain {
  const script = paths.find((path) => /^(?:settings|build)\.gradle(?:\.kts)?$/.test(basename(path)));
  if (script === undefined) return { env: () => ({}), reads: [] };
  const [user, home] = [userFolder("GRADLE_USER_HOME", ".gradle"), join(dirname(script), ".gradle/home")];
  const wrapper = readIfPresent(join(base, dirname(script), "gradle/wrapper/gradle-wrapper.properties"));
  const distribution = /^distributionUrl\b.*\/(.+)\.zip/m.exec(wrapper)?.[1];
  const folder = `wrapper/dists/${distribution}`;
  if (distribution && existsSync(join(user, folder)))
    cpSync(join(user, folder), join(base, home, folder), { recursive: true });
  const env = (cwd: string) => ({
    GRADLE_USER_HOME: join(cwd, home),
    GRADLE_RO_DEP_CACHE: join(user, "caches"),
    GRADLE_OPTS: "-Dorg.gradle.daemon=false",
  });
  return { env, reads: [user] };
}

function userFolder(variable: string, inHome: string): string {
  return process.env[variable] || join(homedir(), inHome);
}

function readIfPresent(path: string): string {
  return existsSync(path) ? readFileSync(path, "utf8") : "";
}
