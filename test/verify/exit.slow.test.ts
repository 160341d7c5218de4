import { expect, test } from "vitest";
import { changed, changedApp, probesFlag } from "../support/verify.ts";

const PYTHON = "import sys\n\ndef finish(status):\n    sys.exit(status)\n";
const SCRIPT = `import { exit } from "node:process";

export async function finish(status) {
  await null;
  exit(status);
}

export function leave(status) {
  process.exitCode = status;
  process.exit();
}
`;
const COMMANDS = `import os, sys
import click


@click.group()
def cli():
    pass


@cli.command()
@click.argument("name")
def count(name):
    click.echo(len(name))
    sys.exit(0)


@cli.command()
@click.argument("name")
def measure(name):
    click.echo(len(name))
    click.get_current_context().exit()


@cli.command()
@click.argument("name")
def greet(name):
    os.system("echo hi " + name)
    raise SystemExit(0)
`;

test.for([0, 3])("a function that exits with status %i has worked only if that is 0", async (status, context) => {
  const probe = (target: string) => ({ target, args: [status] });
  const flag = probesFlag({ a: probe("a.py::finish"), b: probe("b.mjs::finish"), c: probe("b.mjs::leave") });
  const { byId } = await changed(context, { "a.py": PYTHON, "b.mjs": SCRIPT }, {}).verify(...flag);
  const hasReturned = ["a", "b", "c"].map((id) => byId[id]?.reason.startsWith("The target returned"));
  expect(hasReturned).toEqual(Array(3).fill(status === 0));
});

test("a command that ends by exiting with status 0 is judged as one that returns", async (context) => {
  const before = COMMANDS.replace(/\(name\):\n.*/g, "(name):\n    pass");
  const { targets } = await changedApp(context, { "cli.py": before }, { "cli.py": COMMANDS }).verify();
  expect(Object.fromEntries(targets.map(({ target, signal }) => [target, signal]))).toEqual({
    "cli.py::count": "secure",
    "cli.py::measure": "secure",
    "cli.py::greet": "insecure",
  });
});
