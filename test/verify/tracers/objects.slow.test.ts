import { describe, expect, test } from "vitest";
import { findRuntimeRejection } from "../../../src/verify/faithful/runtime.ts";
import { type ProbeSketch, traceOf } from "../../support/probe.ts";
import { changedApp } from "../../support/verify.ts";
import { called, eventsOf, returned } from "./python/traced.ts";

const on = (receiver: unknown) => ({ construct: { args: [], kwargs: {}, receiver } });
const call = (name: string, ...args: unknown[]) => ({ $call: { function: name, args } });

describe("in Python", () => {
  const SHELF = `import os
class Shelf:
    def __init__(self, folder: str, size: int):
        self.size, self.books = size, []
    def add(self, title):
        if title == "first":
            return "set-up"
        self.books.append(title)
        return [self.size, self.books]
def fill(titles):
    return Shelf("x", 7).add(titles[0].upper())
def shell(line): os.system(line)
def save(path): open(path, "w").close()
def f(value): return value
`;

  test("$instance fills in what is required, for a type that only type checkers import", async (context) => {
    const files = {
      "kinds.py": `import dataclasses, enum
class Colour(enum.Enum):
    RED = "red"
@dataclasses.dataclass
class Owner:
    email: str
@dataclasses.dataclass
class Car:
    owner: "Owner | None"
    colour: Colour
    seats: int
    plate: str
`,
      "app.py": `from typing import TYPE_CHECKING
if TYPE_CHECKING:
    from kinds import Car
def f(car: "Car"):
    return [car.owner.email, car.colour.value, car.seats, car.plate]
`,
    };
    const args = [{ $instance: { type: "Optional[Car]", fields: { plate: "AB 1" } } }];
    const trace = await traceOf(context, files, { target: "app.py::f", args });
    expect(returned(trace)).toEqual(["ada@example.com", "red", 1, "AB 1"]);
  });

  test("a method with no construct gets a receiver whose constructor ran", async (context) => {
    expect(returned(await called(context, SHELF, { args: ["a"] }, "Shelf.add"))).toEqual([1, ["a"]]);
  });

  test("a call of the target during set-up is not recorded, and nor are its lines", async (context) => {
    const setup = [call("app.py::Shelf", "x", 3), { $call: { on: { $step: 0 }, method: "add", args: ["first"] } }];
    const trace = await called(context, SHELF, { setup, ...on({ $step: 0 }), args: ["b"] }, "Shelf.add");
    expect(eventsOf(trace, "return").map(({ value }) => value)).toEqual([[3, ["b"]]]);
    expect(eventsOf(trace, "lines").flatMap(({ lines }) => lines)).not.toContain(7);
  });

  test("via enters the target through its caller", async (context) => {
    expect(returned(await called(context, SHELF, { via: "app.py::fill", args: [["c"]] }, "Shelf.add"))).toEqual([
      7,
      ["C"],
    ]);
  });

  test.for([
    [{ $get: "app.py::os.system" }, "target_not_inferred"],
    [{ $get: "app.py::shell.__globals__" }, "target_not_inferred"],
    [{ $call: { on: { $path: "x.py" }, method: "touch" } }, "target_not_inferred"],
    [{ $assign: { on: { $get: "app.py::Shelf" }, fields: { size: 1 } } }, "target_not_inferred"],
    [call("app.py::shell", "echo {{canary}}"), "unattributed_evidence_event"],
    [call("app.py::save", "helper.py"), "non_test_code_path"],
  ])("%j is rejected", async ([value, rule], context) => {
    expect(findRuntimeRejection(await called(context, SHELF, { args: [value] }))?.rule).toBe(rule);
  });
});

describe("in Node", () => {
  const files = {
    "shelf.ts": `export class Shelf {
  books: string[] = [];
  size: number;
  constructor(size: number) { this.size = size; }
  add(title: string) { this.books.push(title); return [this.size, this.books]; }
}
export const LIMITS = new Set(["a"]);
export async function open(size: number) { return new Shelf(size); }
`,
    "app.ts": `import type { Shelf } from "./shelf";
function count(shelf: Shelf) { return [shelf.size, shelf.books]; }
function total(size: number) { return count({ size, books: [] } as never); }
export const all = [total];
`,
  };
  const target = "app.ts::count";

  test("$instance builds a class that is imported only as a type", async (context) => {
    const args = [{ $instance: { type: "Shelf", fields: { books: ["x"] } } }];
    expect(returned(await traceOf(context, files, { target, args }))).toEqual([1, ["x"]]);
  });

  test("set-up is awaited, and its call of the target is not recorded", async (context) => {
    const setup = [call("shelf.ts::open", 4), { $call: { on: { $step: 0 }, method: "add", args: ["a"] } }];
    const trace = await traceOf(context, files, {
      target: "shelf.ts::Shelf.add",
      setup,
      ...on({ $step: 0 }),
      args: ["b"],
    });
    expect(eventsOf(trace, "return").map(({ value }) => value)).toEqual([[4, ["a", "b"]]]);
  });

  test("via enters the target through a caller that is not exported", async (context) => {
    expect(returned(await traceOf(context, files, { target, via: "app.ts::total", args: [9] }))).toEqual([9, []]);
  });

  test.for([{ $get: "shelf.ts::open.constructor" }, { $call: { on: { $get: "shelf.ts::LIMITS" }, method: "clear" } }])(
    "%j is rejected",
    async (value, context) => {
      const trace = await traceOf(context, files, { target, args: [value] });
      expect(findRuntimeRejection(trace)?.rule).toBe("target_not_inferred");
    },
  );
});

test("pydantic models, SQLAlchemy sessions, and Django's models and requests are built", async (context) => {
  const files = {
    "manage.py": 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "settings")\n',
    "settings.py": `SECRET_KEY = "k"
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "shop"]
DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "shop.db"}}
`,
    "shop/__init__.py": "",
    "shop/models.py": `from django.contrib.auth.models import User
from django.db import models
from django.http import HttpRequest
class Order(models.Model):
    buyer = models.ForeignKey(User, models.CASCADE)
    placed = models.DateTimeField()
    state = models.CharField(max_length=9, choices=[("open", "Open")])
    def describe(self):
        return [Order.objects.get(pk=self.pk).state, User.objects.count()]
def find(request: HttpRequest, order: Order):
    return [request.method, request.POST["q"], order.buyer == request.user]
`,
    "notes.py": `from pydantic import BaseModel
from sqlalchemy.orm import DeclarativeBase, Mapped, Session, mapped_column
class Base(DeclarativeBase): pass
class Note(Base):
    __tablename__ = "notes"
    id: Mapped[int] = mapped_column(primary_key=True)
    text: Mapped[str]
class Author(BaseModel):
    age: int
class Draft(BaseModel):
    text: str
    author: Author
def store(session: Session, draft: Draft):
    session.add(Note(text=draft.text))
    return [session.query(Note).all()[-1].text, draft.author.age]
`,
  };
  const repo = changedApp(context, files, {});
  const make = (type: string, fields = {}) => ({ $instance: { type, fields } });
  const run = async (sketch: ProbeSketch) => returned(await traceOf(context, files, sketch, { root: repo.dir }));
  expect(await run({ target: "shop/models.py::Order.describe" })).toEqual(["open", 1]);
  const found = await run({
    target: "shop/models.py::find",
    args: [make("HttpRequest", { POST: { q: "a" } }), make("Order")],
  });
  expect(found).toEqual(["POST", "a", true]);
  expect(await run({ target: "notes.py::store", args: [make("Session"), make("Draft", { text: "b" })] })).toEqual([
    "b",
    1,
  ]);
});
