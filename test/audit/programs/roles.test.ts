import { expect, test } from "vitest";
import { describeRole } from "../../../src/audit/programs/index.ts";

const describeLine = (line: string) => describeRole(line.split(" "));

test.each([
  ["go test -race -count 1 -timeout 5m -tags integration ./...", "tests"],
  ["go -C api test -run . ./...", "tests"],
  ["gotestsum --format testname -- ./...", "tests"],
  ["python3.12 -m pytest -n auto --tb short tests/", "tests"],
  ["python -m coverage run -m unittest discover", "tests"],
  ["uv run --with pytest-xdist pytest -q", "tests"],
  ["sudo -u app timeout -k 5 60 env -u CI TZ=UTC .venv/bin/pytest", "tests"],
  ["docker compose -f dev.yml run --rm -e A=1 web python manage.py test", "tests"],
  ["npx --yes vitest@3 run --reporter verbose", "tests"],
  ["pnpm vitest run", "tests"],
  ["node node_modules/.bin/jest --maxWorkers 2", "tests"],
  ["node --import tsx --test", "tests"],
  ["bunx mocha test/**/*.js", "tests"],
  ["bun test", "tests"],
  ["cargo +nightly nextest run --workspace --features full", "tests"],
  ["bundle exec rspec --format documentation", "tests"],
  ["dotnet test Shop.sln -c Release", "tests"],
  ["mise exec go@1.24 -- golangci-lint run --timeout 5m ./...", "lint"],
  ["cargo clippy --all-targets -- -D warnings", "lint"],
  ["pnpm exec eslint --max-warnings 0 .", "lint"],
  ["poetry run ruff check src", "lint"],
  ["prettier --check .", "lint"],
  ["gofmt -l .", "lint"],
  ["npx tsc -p tsconfig.json --noEmit", "build"],
  ["go build -o /tmp/shop ./...", "build"],
  ["cargo test --no-run", "build"],
  ["go test -run ^$ ./...", "build"],
])("`%s` is a whole run for %s", (line, purpose) => {
  expect(describeLine(line)).toMatchObject({ purposes: [purpose], isOpaque: false, subset: [] });
});

test.each([
  ["npm test", ["tests"]],
  ["npm run -s type-check", ["build"]],
  ["bun run test", ["tests"]],
  ["yarn lint:fix", ["lint"]],
  ["pnpm run format:check", ["lint"]],
  ["npm run test:types", ["build"]],
  ["mise run test:ci", ["tests"]],
  ["mise run lint ::: test", ["lint", "tests"]],
  ["make -j 4 -C api clean lint test V=1", ["lint", "tests"]],
  ["turbo run build test", ["build", "tests"]],
  ["nx run-many -t lint,test", ["lint", "tests"]],
  ["tox -e py312,lint", ["tests", "lint"]],
  ["pre-commit run --all-files", ["lint"]],
  ["./mvnw -q clean verify", ["tests", "build"]],
  ["mvn package -DskipTests", ["build"]],
  ["./gradlew build -x test", ["build"]],
  ["bash -e scripts/run_tests.sh", ["tests"]],
])("the tasks of `%s` are for %j, and may do more", (line, purposes) => {
  expect(describeLine(line)).toMatchObject({ purposes, isOpaque: true, subset: [] });
});

test.each([
  ["go test -v ./cart/... -run TestSum", ["./cart/...", "-run TestSum"]],
  ["go test -short ./...", ["-short"]],
  ["pytest tests/test_cart.py::test_sum -k=tax", ["tests/test_cart.py::test_sum", "-k tax"]],
  ["npx vitest -t list", ["-t list"]],
  ["npm test -- cart.test.js", ["cart.test.js"]],
  ["npm run test:unit", ["test:unit"]],
  ["pnpm --filter web test", ["--filter web"]],
  ["pnpm --filter web exec jest", ["--filter web"]],
  ["yarn workspace web test", ["web"]],
  ["cargo test -p cart sums", ["sums", "-p cart"]],
  ["mvn test -Dtest=CartTest", ["-Dtest CartTest"]],
  ["./gradlew :cart:test", [":cart:test"]],
  ["make test PKG=./cart", ["PKG=./cart"]],
  ["python tests/test_cart.py", ["test_cart.py"]],
])("`%s` runs only the tests %j", (line, subset) => {
  const role = describeLine(line);
  expect(role.purposes).toContain("tests");
  expect(role.subset).toEqual(subset);
});

test.each([
  "ls tests",
  "grep -r pytest .",
  "test -f go.mod",
  "git -C api status",
  "command -v jest",
  "source .venv/bin/activate",
  "pip install pytest",
  "coverage report",
  "go install example.com/tool@latest",
  "go test -list . ./...",
  "pytest --collect-only",
  "npx jest --listTests",
  "cargo test --help",
  "tsc --version",
  "make -n test",
  "gofmt -l -w .",
  "prettier --write .",
  "find . -name *.go -exec wc -l {} +",
])("`%s` surely checks nothing", (line) => {
  expect(describeLine(line)).toMatchObject({ purposes: [], isOpaque: false });
});

test.each([
  "./release.sh",
  "./scripts/test-server.sh",
  "node check.js",
  "python -c pass",
  "make ci",
  "npm run test:setup",
  "npm test -- --listTests",
  "git commit -m test",
  "docker run --rm shop",
  "find . -exec ./check {} +",
  "constructor toString",
  `${"env ".repeat(20)}pytest`,
])("`%s` could do anything", (line) => {
  expect(describeLine(line)).toMatchObject({ purposes: [], isOpaque: true });
});

test("a role says what else a success proves, and when it proves little", () => {
  expect(describeLine("go test ./...").implies).toEqual(["build"]);
  expect(describeLine("pytest").implies).toBeUndefined();
  expect(describeLine("mypy .").aspect).toBe("types");
  expect(describeLine("gofmt -l .")).toMatchObject({ aspect: "format", alwaysSucceeds: true });
});

test.each([
  ["mise tasks", [], false],
  ["mise tasks run test", ["tests"], true],
  ["test/unit", [], true],
  ["script/test", ["tests"], true],
])("`%s` is for %j", (line, purposes, isOpaque) => {
  expect(describeRole(line.split(" "))).toMatchObject({ purposes, isOpaque });
});
