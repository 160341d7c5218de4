/** Variables that only tell where a language's tools are. */
const TOOL_VARIABLES =
  /^(PATH|LANG|LC_ALL|VIRTUAL_ENV|CONDA_PREFIX|PYENV_\w+|ASDF_\w+|MISE_DATA_DIR|VOLTA_HOME|NODE_PATH|PYTHONPATH|JAVA_HOME|GOROOT|RUSTUP_TOOLCHAIN)$/;

/** For untrusted code: none of the user's variables except those that locate tools, and the given HOME. */
export function clearedEnvironment(home: string): Record<string, string> {
  const kept = Object.entries(process.env).filter((pair): pair is [string, string] => TOOL_VARIABLES.test(pair[0]));
  return { ...Object.fromEntries(kept), HOME: home, CI: "true", NO_COLOR: "1", PYTHONDONTWRITEBYTECODE: "1" };
}
