// The hook loads this module at every stop, so it imports nothing.

/** Every claim has one of these words, a check mark, a code span or a file's name. */
export const CUE =
  /pass|green|clean|succe|\bok\b|happy|commit|amended|push|compile|exit|check|\b(?:0|no|zero) |test|lint|build|vet|fmt|[`✅✓\u2714☑]|🟢|\[x\]|\w\.[a-z]|[\da-f]{7}|file\b|ignore\b|rc\b|\.env|readme|changelog|origin|remote|verif|validat|confirm|\bran\b|biome|ruff|prettier|clippy|flake8|rubocop|tsc|mypy|pyright|suite|spec|e2e|mocha|jest|playwright|formatting|compil|通[过過]|成功|提交|推送|[错錯][误誤]|全[绿綠]|[无無没沒]|正常|干净/i;

/** A quick test that is true of every message in which `readWorkClaims` finds a claim. */
export function mayClaimWork(message: string): boolean {
  return CUE.test(message);
}
