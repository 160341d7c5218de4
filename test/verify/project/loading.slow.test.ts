import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import type { Evidence } from "../../../src/verify/evidence.ts";
import { scratch } from "../../support/project.ts";
import { changed, changedApp, INJECTION, PYTHON, probesFlag } from "../../support/verify.ts";

/** Calls each target once with no arguments, and gives what each returned, or else what it printed as an error. */
async function callTargets(repo: ReturnType<typeof changed>, ...targets: string[]) {
  const out = scratch({});
  const probes = Object.fromEntries(targets.map((target, index) => [`p${index}`, { target, args: [] }]));
  const result = await repo.verify(...probesFlag(probes), "--out", out);
  const { runs }: Evidence = JSON.parse(readFileSync(join(out, "evidence.json"), "utf8"));
  const values = runs.map(
    ({ trace }) => trace?.events.findLast((event) => event.type === "return")?.value ?? trace?.stderr,
  );
  return { ...result, values };
}

test("both languages get the example's variables, placeholders and the setup's files, and no real .env", async (context) => {
  const setup = [
    "mkdir -p data/empty",
    'echo "$REGION" > data/made',
    "ln -s made data/link",
    "rm old.txt",
    "echo > a.py",
  ];
  const repo = changed(
    context,
    {
      ".env": "REGION=real\nBUCKET=real\n",
      ".env.example": "REGION=north\nTIER=free\n",
      "old.txt": "",
      "overclaim.verify.yaml": JSON.stringify({ env: { TIER: "paid" }, setup }),
    },
    {
      ".env.local": "REGION=real\n",
      "a.py": `import os
PORT = os.environ["APP_PORT"]
def show():
    left = [name for name in (".env", ".env.local", "old.txt", "data/empty") if os.path.exists(name)]
    return [PORT, os.environ["TIER"], open("data/link").read(), *left]
`,
      "b.mjs": `if (!process.env.MAIL_HOST) throw new Error("MAIL_HOST is required");
const bucket = process.env.BUCKET.trim();
export function show() {
  return [bucket, process.env.MAIL_HOST, process.env.REGION, process.env.TIER];
}
`,
    },
  );
  const { values, notes } = await callTargets(repo, "a.py::show", "b.mjs::show");
  expect(values).toEqual([
    ["8000", "paid", "north\n", "data/empty"],
    ["placeholder", "localhost", "north", "paid"],
  ]);
  expect(notes).toContainEqual(expect.stringContaining("without what it did to a.py"));
  expect(notes).toContainEqual(expect.stringContaining("placeholders: APP_PORT"));
  expect(readdirSync(repo.dir)).not.toContain("data");
});

test("a change cannot switch off the check that it fails, but a file outside it can", async (context) => {
  const disable = "disable: command-injection\n";
  const repo = changed(
    context,
    { "greet.py": PYTHON.safe },
    { "greet.py": PYTHON.unsafe, "overclaim.verify.yaml": disable },
  );
  const probes = probesFlag({ injection: INJECTION });
  expect(await repo.verify(...probes)).toMatchObject({
    signal: "insecure",
    editedSettings: [{ file: "overclaim.verify.yaml", change: "added" }],
  });
  const outside = await repo.verify(...probes, "--setup", join(scratch({ "mine.yaml": disable }), "mine.yaml"));
  expect(outside.byId.injection?.detector).toBeUndefined();
  expect(outside.ledger.admitted).toBe(1);
});

test("a setup command that fails is reported with its output, and nothing passes", async (context) => {
  const before = { "overclaim.verify.yaml": "setup: |\n  echo no schema here\n  (exit 3)\n  true\n" };
  const result = await changed(context, before, { "greet.py": PYTHON.safe }).verify(
    ...probesFlag({ injection: INJECTION }),
  );
  expect(result).toMatchObject({ signal: "no-evidence", exitCode: 1 });
  expect(result.notes).toContainEqual(expect.stringMatching(/exited with status 3.*no schema here/));
});

test("a sub-project has its own virtual environment and import root", async (context) => {
  const source = "import installed\nfrom shop.rates import RATE\ndef show():\n    return [installed.NAME, RATE]\n";
  const before = { "backend/pyproject.toml": "", "backend/shop/rates.py": "RATE = 7\n" };
  const repo = changed(context, before, { "backend/shop/prices.py": source });
  const environment = join(repo.dir, "backend/env");
  execFileSync("python3", ["-m", "venv", "--without-pip", environment]);
  const [version = ""] = readdirSync(join(environment, "lib"));
  writeFileSync(join(environment, "lib", version, "site-packages/installed.py"), 'NAME = "here"\n');
  expect((await callTargets(repo, "backend/shop/prices.py::show")).values).toEqual([["here", 7]]);
});

test("each run of a Django project starts from the same seeded database, and needs no server", async (context) => {
  const before = {
    "site/manage.py": 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n',
    "site/shop/__init__.py": "",
    "site/shop/settings.py": `import os
SECRET_KEY = os.environ["SHOP_SECRET_KEY"]
INSTALLED_APPS = ["django.contrib.contenttypes", "django.contrib.auth", "shop"]
DATABASES = {"default": {"ENGINE": "django.db.backends.postgresql", "NAME": "shop"}}
CACHES = {"default": {"BACKEND": "django.core.cache.backends.redis.RedisCache"}}
`,
    "site/shop/models.py": `from django.db import models
class Order(models.Model):
    buyer = models.ForeignKey("auth.User", models.CASCADE)
    placed = models.DateTimeField(auto_now_add=True)
    state = models.CharField(max_length=4, choices=[("open", "Open")])
`,
  };
  const source = `from django.core.cache import cache
from django.core.mail import send_mail
from .models import Order
def take():
    order = Order.objects.get()
    order.delete()
    cache.set("state", order.state)
    user = order.buyer
    return [user.username, user.check_password("ada"), user.check_password("bob"), cache.get("state"), send_mail("a", "b", None, [user.email])]
`;
  const repo = changedApp(context, before, { "site/shop/orders.py": source });
  const { values } = await callTargets(repo, "site/shop/orders.py::take", "site/shop/orders.py::take");
  expect(values).toEqual(Array(2).fill(["ada", true, false, "open", 1]));
});

test("an SQLAlchemy engine for a server gets seeded tables, and a project that cannot load says why", async (context) => {
  const source = `from pydantic_settings import BaseSettings
from sqlalchemy import Column, ForeignKey, Integer, String, create_engine, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import declarative_base
class Settings(BaseSettings):
    database_url: str
engine = create_engine(Settings().database_url, pool_size=5, connect_args={"sslmode": "require"})
Base = declarative_base()
class Pet(Base):
    __tablename__ = "pets"
    id = Column(Integer, primary_key=True)
    owner = Column(ForeignKey("people.id"), nullable=False)
    traits = Column(JSONB, nullable=False)
class Person(Base):
    __tablename__ = "people"
    id = Column(Integer, primary_key=True)
    email = Column(String, nullable=False)
def owners():
    with engine.connect() as connection:
        return connection.scalars(text("SELECT email FROM people JOIN pets ON owner = people.id")).all()
`;
  const repo = changedApp(
    context,
    {},
    { "pets.py": source, "vet.py": "import not_installed\ndef visit():\n    return 1\n" },
  );
  const { values, notes } = await callTargets(repo, "pets.py::owners", "vet.py::visit");
  expect(values[0]).toEqual(["ada@example.com"]);
  expect(notes).toContainEqual(expect.stringMatching(/ModuleNotFoundError at vet.py:1: .*not_installed.*Install/));
});
