import picomatch from "picomatch";

/** Where projects keep their tests, as globs. */
export const TEST_GLOBS = [
  ...["test", "tests", "spec", "__tests__", "__mocks__", "__snapshots__", "e2e", "cypress"].map(
    (name) => `**/${name}/**`,
  ),
  ...["*.test.*", "*.spec.*", "*.test-d.ts", "*.cy.*", "*_test.*", "*-test.*", "*_spec.*"].map((name) => `**/${name}`),
  ...["test_*.py", "conftest.py", "tests.py", "test.{js,mjs,cjs,ts,py}", "test-*.{js,mjs,cjs,ts}"].map(
    (name) => `**/${name}`,
  ),
  // Go's sample data, Gradle's other sets of tests, and Cargo's benchmarks and test modules.
  ...["testdata", "src/*Test", "src/testFixtures", "benches"].map((name) => `**/${name}/**`),
  ...["*Test.java", "*Tests.java", "test.rs", "tests.rs", "*_tests.rs"].map((name) => `**/${name}`),
];

const matches = picomatch(TEST_GLOBS, { dot: true });

/** `path` is from the top of a project. */
export function isTestFile(path: string): boolean {
  return matches(path);
}
