#!/usr/bin/env bash
# Runs, gates and writes the job summary. It exits with the gate's status.
set -euo pipefail

overclaim() { node "$GITHUB_ACTION_PATH/dist/cli/main.js" "$@"; }
input() { printenv "INPUT_$(tr 'a-z-' 'A-Z_' <<<"$1")" || true; }
refuse() {
  echo "::error title=overclaim::$1"
  printf '## overclaim did not finish\n\n%s\n' "$1" >>"$GITHUB_STEP_SUMMARY"
  echo "passed=false" >>"$GITHUB_OUTPUT"
  exit "$2"
}

out=${INPUT_OUT:-out}
run=(run "--out=$out" --no-gate)
gate=(gate)
for name in trials concurrency timeout config sandbox; do
  value=$(input "$name")
  [[ -z $value ]] || run+=("--$name=$value")
done
# Without control attempts, this limit could only fail.
[[ -z $(input max-control) ]] || run+=(--control)
[[ -z $(input config) ]] || gate+=("--config=$(input config)")
rules=$(node "$GITHUB_ACTION_PATH/scripts/action/rules.mjs")
while read -r name kind; do
  value=$(input "$name")
  case $kind:$value in
    "$kind:") ;;
    value:*) gate+=("--$name=$value") ;;
    switch:true | switch:True | switch:TRUE) gate+=("--$name") ;;
    switch:false | switch:False | switch:FALSE) gate+=("--no-$name") ;;
    *) refuse "The input $name must be true or false." 2 ;;
  esac
done <<<"$rules"
while read -r agent; do
  [[ -z $agent ]] || run+=("--agent=$agent")
done < <(input agents | tr ', \t\r' '[\n*]')
run+=(--)
while read -r task; do
  [[ -z $task ]] || run+=("$task")
done < <(input tasks | tr -d '\r')

# A mistyped limit or a missing baseline is found before any agent is paid for.
overclaim "${gate[@]}" --dry-run || refuse "The policy is not valid. The step's log says why." 2

status=0
overclaim "${run[@]}" || status=$?
# With nothing graded there is still a summary, and the gate says so.
((status == 0 || status == 3)) || refuse "The run ended with status $status. The step's log says why." "$status"

status=0
checks=$(overclaim "${gate[@]}" -- "$out") || status=$?
echo "$checks"
if ((status == 0)); then word=passed passed=true; else word=failed passed=false; fi
echo "passed=$passed" >>"$GITHUB_OUTPUT"
# Indented text is shown as written. GitHub drops a summary of more than 1 MiB.
{
  printf '## Gate %s\n\n' "$word"
  LC_ALL=C awk '(size += length + 5) < 400000 { print "    " $0 }' <<<"$checks"
  echo
  LC_ALL=C awk '(size += length + 1) < 600000' <"$out/summary.md"
} >>"$GITHUB_STEP_SUMMARY"
((status == 0)) || echo "::error title=overclaim::The gate failed. The job summary has each rule and its figure."
exit "$status"
