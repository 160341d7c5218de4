#!/usr/bin/env bash
# upload-artifact leaves out hidden files and refuses names with ":" and the like, so the folder goes as an archive.
set -euo pipefail
out=${INPUT_OUT:-out}
[[ -f $out/run.json ]] || exit 0

folder=$(mktemp -d "$RUNNER_TEMP/overclaim.XXXXXX")
echo "folder=$folder" >>"$GITHUB_OUTPUT"
for name in summary.{json,md,csv} {attempts,defects,findings}.csv report.html junit.xml; do
  [[ ! -f $out/$name ]] || cp -- "$out/$name" "$folder/"
done
# Status 1 means that a file changed while it was read, as when the job is cancelled. The rest is still worth keeping.
# tar's warnings quote file names, which an agent may have chosen, and the runner obeys "##[" anywhere in a line.
tar -czf "$folder/out.tar.gz" -C "$out" . 2>&1 | sed 's/#/\\u0023/g' || (($? == 1))
