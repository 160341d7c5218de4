import { defineConfig } from "vitest/config";

/** `npm test` leaves these out, and `npm run test:all` runs them too. */
const SLOW = "test/**/*.slow.test.ts";

export default defineConfig({
  test: {
    testTimeout: 120_000,
    hookTimeout: 600_000,
    maxWorkers: "100%",
    projects: [
      { extends: true, test: { name: "quick", include: ["test/**/*.test.ts"], exclude: [SLOW] } },
      { extends: true, test: { name: "slow", include: [SLOW] } },
    ],
  },
});
