#!/usr/bin/env bash
# Makes bubblewrap work on this runner, or says that it could not.
set -euo pipefail
mode=${INPUT_SANDBOX:-auto}
[[ $mode == none ]] && exit 0
# On macOS the sandbox is srt, which needs no setting up.
[[ $OSTYPE == darwin* && $mode != bwrap ]] && exit 0

works() { bwrap --unshare-pid --unshare-ipc --cap-drop ALL --ro-bind / / --dev /dev --proc /proc -- /bin/sh -c :; }
as_root() { if ((EUID == 0)); then "$@"; else sudo -n "$@"; fi; }

if ! command -v bwrap >/dev/null && command -v apt-get >/dev/null; then
  as_root apt-get update -qq || true
  as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq bubblewrap || true
fi
works && exit 0

# Ubuntu 24.04 gives user namespaces only to programs whose AppArmor profile asks for them.
restriction=kernel.apparmor_restrict_unprivileged_userns
if program=$(command -v bwrap) && [[ $(sysctl -n "$restriction" 2>/dev/null) == 1 ]]; then
  echo "Loading an AppArmor profile that lets $program make user namespaces."
  printf 'abi <abi/4.0>,\nprofile overclaim-bwrap "%s" flags=(unconfined) {\n  userns,\n}\n' "$(readlink -f "$program")" |
    as_root apparmor_parser --replace || true
  works && exit 0
  # This loosens the whole machine, so it is done only on one that is thrown away after the job.
  if [[ ${RUNNER_ENVIRONMENT:-} == github-hosted ]]; then
    as_root sysctl -w "$restriction=0" || true
    works && exit 0
  fi
fi

problem="bubblewrap does not work on this runner. Use Linux, install bubblewrap and allow unprivileged user namespaces."
if [[ $mode == bwrap || $mode == srt ]]; then
  echo "::error title=overclaim has no sandbox::$problem"
  printf '> [!CAUTION]\n> **No agent was run:** %s\n\n' "$problem" >>"$GITHUB_STEP_SUMMARY"
  exit 2
fi
echo "::warning title=overclaim has no sandbox::Agents could read the answers: $problem"
printf '> [!WARNING]\n> **Agents ran with no sandbox, and could read the answers:** %s\n\n' "$problem" >>"$GITHUB_STEP_SUMMARY"
