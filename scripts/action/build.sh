#!/usr/bin/env bash
# Builds overclaim where the runner put the action. The job's own Node is used, and left as it is.
set -euo pipefail

if ! node -e 'const [a, b] = process.versions.node.split(".").map(Number); process.exit(a > 20 || (a === 20 && b >= 19) ? 0 : 1)'; then
  echo "::error title=overclaim::overclaim needs Node 20.19 or later. Add actions/setup-node before this step."
  exit 2
fi
cd "$GITHUB_ACTION_PATH"
npm ci --include=dev --ignore-scripts --no-audit --no-fund
node scripts/build.mjs
