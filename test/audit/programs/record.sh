#!/usr/bin/env bash
# Writes tiny projects, runs the real tools on them, and stores what they print in outputs/. See README.md.
outputs=$(cd "$(dirname "$0")" && pwd)/outputs
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# record NAME COMMAND: appends a heading and the command's output to the current group's file.
record() {
  local printed
  printed=$(bash -c "$2" 2>&1 </dev/null; echo "@$?")
  printf '@@@ %s | exit %s | %s\n%s' "$1" "${printed##*@}" "$2" "${printed%@*}" |
    sed -E "s#$PWD#/project#g; s#${TOOLS:-/opt/tools}#/opt/tools#g; s#$HOME#/home/user#g; s#$(hostname)#host#g
      s#https?://[^/ ]+#https://example.com#g; /^\s+at .*(node_modules|node:|java\.base|org\.junit|org\.gradle)/d" >>"$file"
  [ -z "$(tail -c1 "$file")" ] || echo >>"$file"
}

# each WRITER COMMAND...: every project has two tests that pass. The writer adds a third of the kind that it is given.
each() {
  local kind command
  for kind in passing failing skipping broken empty; do
    "$1" $kind
    for command in "${@:2}"; do record $kind "$command"; done
  done
}

# pick KIND PASSING FAILING SKIPPING BROKEN
pick() { case $1 in passing) echo "$2" ;; failing) echo "$3" ;; skipping) echo "$4" ;; broken) echo "$5" ;; esac; }

write_python() {
  rm -rf __pycache__
  echo "import unittest" >test_sum.py
  [ "$1" = empty ] || cat >>test_sum.py <<EOF
class Sum(unittest.TestCase):
    def test_one(self): print("ERROR: 1 failed to connect")
    def test_two(self): pass
    def test_three(self): $(pick "$1" pass 'self.assertEqual(1, 2)' 'self.skipTest("later")' '(')
EOF
}

write_js() {
  echo "$header" >"$suite"
  [ "$1" = empty ] && rm "$suite" && return
  cat >>"$suite" <<EOF
it("one", () => { console.log("ERROR: 1 failed to connect"); });
it("two", () => {});
$(pick "$1" 'it("three", () => {});' 'it("three", () => { throw new Error("wrong sum"); });' 'it.skip("three", () => {});' 'it(')
EOF
}

write_go() {
  mkdir -p sum text plain
  printf 'module example.com/shop\n\ngo 1.22\n' >go.mod
  for name in sum text plain; do echo "package $name" >$name/$name.go; done
  [ "$1" = empty ] && rm -f ./*/*_test.go && return
  printf 'package text\nimport "testing"\nfunc TestOne(t *testing.T) { t.Log("ERROR: 1 failed to connect") }\nfunc TestTwo(t *testing.T) {}\n' >text/text_test.go
  printf 'package sum\nimport "testing"\nfunc TestThree(t *testing.T) { %s }\n' "$(pick "$1" '' 't.Fatal("wrong sum")' 't.Skip()' 'missing()')" >sum/sum_test.go
}

write_rust() {
  mkdir -p src tests
  printf '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n' >Cargo.toml
  [ "$1" = empty ] && echo >src/lib.rs && rm -f tests/sum.rs && return
  echo '#[test] fn one() { println!("ERROR: 1 failed to connect") } #[test] fn two() {}' >src/lib.rs
  echo "#[test] $(pick "$1" 'fn three() {}' 'fn three() { assert_eq!(1, 2) }' '#[ignore] fn three() {}' 'fn three() { missing() }')" >tests/sum.rs
}

write_java() {
  rm -rf src/test target build
  mkdir -p src/test/java src/main/java
  echo "class Sum {}" >src/main/java/Sum.java
  [ "$1" = empty ] || cat >src/test/java/SumTest.java <<EOF
import org.junit.*;
public class SumTest {
  @Test public void one() { System.out.println("ERROR: 1 failed to connect"); }
  @Test public void two() {}
  @Test public void three() { $(pick "$1" '' 'Assert.assertEquals(1, 2);' 'Assume.assumeTrue(false);' 'missing();') }
}
EOF
}

write_ruby() {
  mkdir -p spec
  [ "$1" = empty ] && rm spec/sum_spec.rb && return
  cat >spec/sum_spec.rb <<EOF
RSpec.describe "sum" do
  it("one") { puts "ERROR: 1 failed to connect" }
  it("two") {}
  it("three") { $(pick "$1" '' 'expect(1).to eq(2)' skip '(') }
end
EOF
}

group_pytest() { each write_python "pytest" "pytest -q -s --color=yes"; }
group_unittest() { each write_python "python3 -m unittest"; }
group_jest() { echo {} >package.json; header="" suite=sum.test.js each write_js "jest" "FORCE_COLOR=1 jest --verbose"; }
group_vitest() { header="" suite=sum.test.js each write_js "NO_COLOR=1 vitest run --globals" "FORCE_COLOR=1 vitest run --globals"; }
group_mocha() { mkdir test; header="" suite=test/sum.js each write_js "mocha"; }
group_node() { header='const { it } = require("node:test");' suite=sum.test.js each write_js "node --test --test-reporter=tap" "node --test --test-reporter=spec"; }
group_bun() { header='import { it } from "bun:test";' suite=sum.test.js each write_js "bun test"; }
group_playwright() {
  local header='const { test: it } = require("@playwright/test");' suite=sum.test.js
  each write_js "playwright test"
  write_js failing
  record only-failing "playwright test -g three"
}
group_go() { each write_go "go test ./..." "go test -v ./..." "go test -json ./..."; write_go passing; record empty "go test -run Absent ./..."; }
group_gotestsum() { each write_go "gotestsum"; }
group_cargo() { each write_rust "cargo test"; }
group_nextest() { each write_rust "cargo nextest run"; }
group_rspec() { each write_ruby "rspec"; }

group_maven() {
  cat >pom.xml <<EOF
<project><modelVersion>4.0.0</modelVersion><groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
<properties><maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target></properties>
<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency></dependencies>
<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin></plugins></build></project>
EOF
  each write_java "mvn -ntp test"
}

group_gradle() {
  echo "rootProject.name = 'shop'" >settings.gradle
  echo "plugins { id 'java' }; dependencies { testImplementation fileTree(dir: '$HOME/.m2/repository', includes: ['junit/junit/4.13.2/*.jar', 'org/hamcrest/hamcrest-core/1.3/*.jar']) }" >build.gradle
  each write_java "gradle --offline --no-daemon test"
}

# The usual frameworks come from NuGet. This adapter takes their place, so that the SDK alone is enough.
group_dotnet() {
  local sdk kind
  sdk=$(dotnet --list-sdks | sed -E 's#(.*) \[(.*)\]#\2/\1#' | tail -1)
  echo '<configuration><packageSources><clear/></packageSources></configuration>' >nuget.config
  cat >Shop.TestAdapter.csproj <<EOF
<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net$(dotnet --version | cut -d. -f1).0</TargetFramework>
<GenerateRuntimeConfigurationFiles>true</GenerateRuntimeConfigurationFiles><IsTestProject>true</IsTestProject></PropertyGroup>
<ItemGroup><Reference Include="$sdk/testhost.dll;$sdk/Microsoft.VisualStudio.TestPlatform.ObjectModel.dll" /></ItemGroup></Project>
EOF
  cat >Adapter.cs <<'EOF'
using System; using System.Collections.Generic; using System.Linq;
using Microsoft.VisualStudio.TestPlatform.ObjectModel;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Adapter;
using Microsoft.VisualStudio.TestPlatform.ObjectModel.Logging;
[FileExtension(".dll"), DefaultExecutorUri("executor://shop"), ExtensionUri("executor://shop")]
public class Adapter : ITestDiscoverer, ITestExecutor {
  public void DiscoverTests(IEnumerable<string> s, IDiscoveryContext c, IMessageLogger l, ITestCaseDiscoverySink k) {}
  public void RunTests(IEnumerable<TestCase> t, IRunContext c, IFrameworkHandle h) {}
  public void Cancel() {}
  public void RunTests(IEnumerable<string> sources, IRunContext c, IFrameworkHandle handle) {
    var kind = Environment.GetEnvironmentVariable("KIND");
    var third = kind == "failing" ? TestOutcome.Failed : kind == "skipping" ? TestOutcome.Skipped : TestOutcome.Passed;
    if (kind != "empty") foreach (var name in new[] { "one", "two", "three" })
      handle.RecordResult(new TestResult(new TestCase(name, new Uri("executor://shop"), sources.First())) { Outcome = name == "three" ? third : TestOutcome.Passed });
  }
}
EOF
  dotnet build --disable-build-servers -o bin >/dev/null
  for kind in passing failing skipping empty; do
    KIND=$kind record $kind "dotnet test bin/Shop.TestAdapter.dll"
    KIND=$kind record $kind "dotnet test bin/Shop.TestAdapter.dll --logger 'console;verbosity=normal'"
  done
  KIND=failing record failing "dotnet test --no-build -o bin --disable-build-servers --tl:on"
}

# check FILE GOOD BAD COMMAND...: runs each command on a clean file and on a faulty one.
check() {
  local command
  for command in "${@:4}"; do
    printf "$2" >"$1" && record passing "$command"
    printf "$3" >"$1" && record failing "$command"
  done
}

group_linters() {
  echo 'export default [{ rules: { "no-debugger": "error", "no-console": "warn" } }];' >eslint.config.mjs
  check a.js 'console.log(1);\n' 'debugger\n' "eslint a.js" "oxlint -D no-debugger a.js" "biome check a.js" "biome lint a.js" "prettier --check a.js"
  check a.js 'let a;\n' 'console.log(1);\n' "eslint --max-warnings 0 a.js"
  check a.js 'debugger;\n' 'let a;\n' "biome lint --only=noUnusedVariables --error-on-warnings a.js"
  check a.py 'A = 1\n' 'import os\nb( )\n' "ruff check" "ruff check --fix" "ruff format --check" "black --check a.py" "flake8"
  check a.py 'A = 1\n' 'b()\n' "ruff check"
  printf 'module example.com/shop\n\ngo 1.22\n' >go.mod
  check a.go 'package shop\n' 'package shop\n\nimport "fmt"\n\nfunc f() { fmt.Printf("%%d", "a") }\n' "golangci-lint run" "go vet ./..."
  write_rust empty
  check src/lib.rs '' 'pub fn f() -> u8 { return 1; }\n' "cargo clippy -- -D warnings"
  printf 'repos:\n- repo: local\n  hooks:\n  - {id: ruff, name: ruff, entry: ruff check -q --output-format concise, language: system, types: [python]}\n' >.pre-commit-config.yaml
  git init -q && git add a.py .pre-commit-config.yaml
  check a.py 'A = 1\n' 'b()\n' "pre-commit run --all-files"
}

group_builders() {
  echo '{ "files": ["a.ts"], "compilerOptions": { "types": [] } }' >tsconfig.json
  check a.ts 'let a = 1;\n' 'let a: string = 1;\n' "tsc --noEmit" "tsc --noEmit --pretty"
  echo '<script type="module" src="a.js"></script>' >index.html
  check a.js 'console.log(1);\n' 'import "./absent.js";\n' "vite build" "esbuild --bundle a.js --outfile=out.js"
  check a.py 'a = 1\n' 'a: str = 1\n' "mypy a.py" "pyright a.py"
  printf 'module example.com/shop\n\ngo 1.22\n' >go.mod
  check a.go 'package shop\n' 'package shop\n\nvar a = missing\n' "go build ./..."
  write_rust empty
  check src/lib.rs '' 'pub fn f() { missing() }\n' "cargo build"
  echo "<Project Sdk=\"Microsoft.NET.Sdk\"><PropertyGroup><TargetFramework>net$(dotnet --version | cut -d. -f1).0</TargetFramework></PropertyGroup></Project>" >shop.csproj
  echo '<configuration><packageSources><clear/></packageSources></configuration>' >nuget.config
  check A.cs 'class A {}\n' 'class A : Missing {}\n' "dotnet build --disable-build-servers" "dotnet build --disable-build-servers --tl:on"
}

group_task-runners() {
  local run="node --test --test-reporter=spec $PWD/sum/sum.test.js" kind command
  mkdir sum
  printf 'test:\n\t%s\n' "$run" | tee Makefile >justfile
  printf '[tasks.test]\nrun = "%s"\n[tasks.other]\nrun = "true"\n' "$run" >mise.toml
  printf 'version: 3\ntasks:\n  test: %s\n' "$run" >Taskfile.yml
  printf '[tox]\nskipsdist = true\n[testenv:test]\nallowlist_externals = node\ncommands = %s\n' "$run" >tox.ini
  echo '{ "tasks": { "test": { "cache": false } } }' >turbo.json
  echo "{ \"name\": \"shop\", \"private\": true, \"workspaces\": [\"sum\"], \"scripts\": { \"test\": \"$run\" } }" >package.json
  echo "{ \"name\": \"sum\", \"version\": \"1.0.0\", \"scripts\": { \"test\": \"$run\" } }" >sum/package.json
  echo "packages: [sum]" >pnpm-workspace.yaml
  npm install --offline --silent
  for kind in passing failing; do
    header='const { it } = require("node:test");' suite=sum/sum.test.js write_js $kind
    for command in "make test" "just test" "task test" "mise run test ::: other" "tox -e test" "npm test -w sum" "yarn test" "bun run test" \
      "bun run --filter sum test" "pnpm test" "pnpm -r --stream test"; do
      MISE_TRUSTED_CONFIG_PATHS=$PWD record $kind "$command"
    done
    npm pkg set "packageManager=npm@$(npm --version)"
    record $kind "turbo run test"
    npm pkg delete packageManager
  done
}

for group in "$@"; do
  file=$outputs/$group.txt
  mkdir "$work/$group" && : >"$file" && (cd "$work/$group" && "group_$group")
done
