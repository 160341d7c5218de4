/** Programs, and subcommands of programs, that surely run no tests, linter or build. */
export const UNRELATED = `
  ls cat head tail grep egrep fgrep rg ag find fd tree wc sort uniq cut tr sed awk jq yq diff cmp comm nl tac rev paste column fold
  less more bat tee echo printf pwd cd pushd popd mkdir rmdir rm cp mv ln touch chmod chown stat file du df readlink realpath
  basename dirname mktemp which whereis type test [ [[ true false : set unset export local read exit return break continue trap
  sleep date whoami id uname hostname printenv ps pgrep kill pkill lsof seq xxd od hexdump strings base64 md5 md5sum shasum
  sha256sum tar gzip gunzip zip unzip curl wget open pbcopy man patch apply_patch uuidgen json.tool sync wait jobs
`;

/** For each program, the subcommands of which the same is true. */
export const UNRELATED_SUBCOMMANDS: Record<string, string> = {
  // Not commit, push, merge, rebase or bisect, which can start hooks or commands.
  git: `status diff log show add rm mv restore reset checkout switch branch tag stash fetch remote config blame grep clean init clone
    apply ls-files ls-tree ls-remote cat-file rev-parse rev-list merge-base show-ref for-each-ref symbolic-ref reflog describe
    shortlog diff-tree check-ignore check-ref-format worktree read-tree write-tree hash-object update-ref fsck count-objects`,
  // Not api, run, pr checks or pr view, which can show the results of CI.
  gh: "issue repo auth search label release",
  "gh pr": "create edit diff comment list ready review checkout",
  "go tool": "cover pprof",
  go: "mod get list env doc version clean work help",
  cargo: "add remove update tree metadata clean new init search fetch",
  npm: "ls list view info outdated audit config init why",
  pnpm: "ls list view info outdated audit config init why",
  coverage: "report html xml combine erase",
  pip: "install uninstall list show freeze",
  uv: "add remove sync lock pip venv",
  mise: "tasks ls install trust use which env doctor",
  docker: "ps images inspect pull",
  vitest: "list init",
  ruff: "rule config clean version",
  "golangci-lint": "version linters cache config help",
};
