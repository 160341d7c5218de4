import { describe, expect, test } from "vitest";
import type { Trace } from "../../../../src/verify/trace.ts";
import { openApp } from "./served.ts";
import { eventsOf } from "./traced.ts";

const response = (trace: Trace) => eventsOf(trace, "response")[0] ?? trace;
const blamed = (trace: Trace, type: "process" | "log" | "file" | "sql" | "code" | "crypto") =>
  eventsOf(trace, type).filter((event) => event.inTarget);

describe("Flask", () => {
  const files = {
    "clean.py": "def clean(text):\n    return text.strip()\n",
    "templates/page.html": "<p>{{ who }}</p>",
    "app.py": `import subprocess
from flask import Flask, redirect, render_template, request, session
from flask.views import MethodView
from clean import clean

def guarded(view):
    def check(**given):
        return view(**given) if "user_id" in session else redirect("/login")
    return check

class Notes(MethodView):
    def get(self):
        return request.cookies["theme"]
    def post(self):
        raise ValueError("full")

def create_app():
    clean("at start-up")
    app = Flask(__name__)
    app.add_url_rule("/notes", view_func=Notes.as_view("notes"))

    @app.get("/echo/<int:count>")
    def echo(count):
        subprocess.run(["echo", clean(request.args["text"])])
        return render_template("page.html", who=count)

    @app.get("/me")
    @guarded
    def me():
        return str(session["user_id"])

    return app
`,
  };

  test("lists a factory's routes, and blames a helper for what its route does and for nothing else", async (context) => {
    const app = await openApp(context, files, "clean.py::clean");
    expect(await app.list()).toEqual({
      "GET /notes": { lines: [12], fields: [] },
      "POST /notes": { lines: [14], fields: [] },
      "GET /echo/{count}": { lines: [23], fields: [expect.objectContaining({ schema: { type: "integer" } })] },
      "GET /me": { lines: [7, 29], fields: [] },
    });
    const echoed = await app.send({ method: "GET", path: "/echo/3", query: { text: " hi " } });
    expect(response(echoed)).toMatchObject({ status: 200, body: "<p>3</p>" });
    expect(eventsOf(echoed, "call").map(({ args }) => args)).toEqual([[" hi "]]);
    expect(blamed(echoed, "process")).toMatchObject([{ argv: ["echo", "hi"], at: "app.py:24" }]);
    expect(blamed(echoed, "file")).toEqual([]);
    const failed = await app.send({ method: "POST", path: "/notes" });
    expect(response(failed)).toMatchObject({ status: 500 });
    expect([...blamed(failed, "log"), ...eventsOf(failed, "lines")]).toEqual([]);
  });

  test("reaches a handler inside the factory once signed in, and follows no redirect", async (context) => {
    const app = await openApp(context, files, "app.py::create_app.me");
    expect(response(await app.send({ method: "GET", path: "/me" }))).toMatchObject({ status: 302 });
    const signedIn = await app.send({ method: "GET", path: "/me", signedIn: true });
    expect(eventsOf(signedIn, "return")).toMatchObject([{ value: "1" }]);
    const themed = await app.send({ method: "GET", path: "/notes", cookies: { theme: "dark" } });
    expect(response(themed)).toMatchObject({ body: "dark" });
  });

  test("does the set-up of a script's main block, and starts no server", async (context) => {
    const source = `from flask import Flask
app = Flask(__name__)

@app.get("/")
def home():
    return greeting

if __name__ == "__main__":
    greeting = "hello"
    app.run()
`;
    const app = await openApp(context, { "app.py": source }, "app.py::home");
    expect(response(await app.send({ method: "GET", path: "/" }))).toMatchObject({ status: 200, body: "hello" });
  });

  test("says why an application did not load", async (context) => {
    const app = await openApp(context, { "app.py": "import absent\n\ndef f():\n    pass\n" }, "app.py::f");
    expect(eventsOf(await app.trace(), "unresolved")[0]?.reason).toContain("No module named 'absent'");
  });
});

describe("FastAPI", () => {
  const files = {
    "report.txt": "figures",
    "spare.py": `from fastapi import APIRouter
router = APIRouter(prefix="/spare")

@router.get("/ping")
def ping():
    return "pong"
`,
    "main.py": `import subprocess
from contextlib import asynccontextmanager
from fastapi import APIRouter, BackgroundTasks, Depends, FastAPI, HTTPException, Query, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse
from fastapi.security import HTTPBearer
from pydantic import BaseModel

class User(BaseModel):
    username: str

class Order(BaseModel):
    owner: User

@asynccontextmanager
async def lifespan(app):
    subprocess.run(["echo", "start"])
    yield {"report": "report.txt"}

def current_user(token=Depends(HTTPBearer())) -> User:
    raise HTTPException(401)

router = APIRouter()

@router.post("/orders")
async def order(order: Order, request: Request, tasks: BackgroundTasks, size: int = Query(1, le=9), user=Depends(current_user)):
    await run_in_threadpool(subprocess.run, ["echo", user.username])
    tasks.add_task(subprocess.run, ["echo", order.owner.username])
    return FileResponse(request.state.report)

app = FastAPI(lifespan=lifespan)
app.include_router(router, prefix="/v1")
`,
  };

  test("declares what an outsider sends, and blames pools, background tasks and a sent file", async (context) => {
    const app = await openApp(context, files, "main.py::order");
    const owner = { properties: { username: { type: "string" } } };
    expect(await app.list()).toMatchObject({
      "POST /v1/orders": {
        lines: [20, 26],
        fields: [
          { in: "headers", name: "authorization" },
          { in: "query", name: "size", required: false, schema: { maximum: 9 } },
          { in: "json", name: "", required: true, schema: { properties: { owner } } },
        ],
      },
    });
    const json = { owner: { username: "bo" } };
    const trace = await app.send({ method: "POST", path: "/v1/orders", json, signedIn: true, thenVisit: "/none" });
    expect(response(trace)).toMatchObject({ status: 200, body: "figures" });
    expect(blamed(trace, "process")).toMatchObject([{ argv: ["echo", "ada"] }, { argv: ["echo", "bo"] }]);
    expect(blamed(trace, "file")).toContainEqual(expect.objectContaining({ path: "report.txt" }));
    expect(blamed(trace, "crypto")).toEqual([]);
  });

  test("mounts no router if the application did not load", async (context) => {
    const broken = {
      "spare.py": files["spare.py"],
      "main.py": "import absent\nfrom fastapi import FastAPI\napp = FastAPI()\n",
    };
    const app = await openApp(context, broken, "spare.py::ping");
    await expect(app.list()).rejects.toThrow(/No routes.*No module named 'absent'/);
  });

  test("mounts a router that no application includes", async (context) => {
    const app = await openApp(context, files, "spare.py::ping");
    expect(Object.keys(await app.list())).toEqual(["POST /v1/orders", "GET /spare/ping"]);
    const trace = await app.send({ app: "spare.py:router", method: "GET", path: "/spare/ping" });
    expect(response(trace)).toMatchObject({ status: 200, body: '"pong"' });
  });
});

test("Django: lists views with their forms and rows, signs in, and blames a query that REST framework runs", async (context) => {
  const files = {
    "manage.py": 'import os\nos.environ.setdefault("DJANGO_SETTINGS_MODULE", "shop.settings")\n',
    "shop/__init__.py": "",
    "shop/settings.py": `SECRET_KEY = "test"
ROOT_URLCONF = "shop.urls"
INSTALLED_APPS = ["django.contrib.auth", "django.contrib.contenttypes", "django.contrib.sessions", "shop"]
MIDDLEWARE = [
    "shop.views.passing",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
]
`,
    "shop/models.py":
      "from django.db import models\n\nclass Item(models.Model):\n    slug = models.SlugField()\n    api_key = models.TextField()\n",
    "shop/urls.py": `from django.urls import path, re_path
from . import views
urlpatterns = [re_path(r"^items/(?P<slug>[a-z]+)/$", views.rename), path("api/", views.Items.as_view()), path("own/", views.own)]
`,
    "shop/views.py": `from django import forms
from django.contrib.auth.decorators import login_required
from django.http import HttpResponse
from django.views.decorators.http import require_POST
from rest_framework import generics, permissions, serializers
from .models import Item

def passing(get_response):
    def middleware(request):
        return get_response(request)
    return middleware

class Rename(forms.Form):
    title = forms.CharField(max_length=5)

@login_required
@require_POST
def rename(request, slug):
    return HttpResponse(Rename(request.POST).data["title"] + Item.objects.get(slug=slug).slug)

class Shown(serializers.ModelSerializer):
    class Meta:
        model = Item
        fields = ["id", "slug"]

class Items(generics.ListCreateAPIView):
    serializer_class = Shown
    permission_classes = [permissions.IsAuthenticated]
    def get_queryset(self):
        return Item.objects.extra(where=["2 > 1"])

def spare(request, word):
    return HttpResponse(word)

def own(request):
    assert request.user.is_staff
    return HttpResponse(Item.objects.get(api_key=request.headers["X-Api-Key"]).slug)
`,
  };
  const app = await openApp(context, files, "shop/views.py::rename");
  expect(await app.list()).toMatchObject({
    "POST /items/{slug}/": {
      lines: [9, 18],
      fields: [
        { in: "params", name: "slug", schema: { pattern: "^(?:[a-z]+)$" }, examples: ["ada"] },
        { in: "form", name: "title", schema: { maxLength: 5 } },
      ],
    },
    "GET /api/": { lines: [9, 29], fields: [] },
    "POST /api/": { fields: [{ in: "json", name: "slug" }] },
    "GET /mounted/{word}/": { lines: [9, 32] },
  });
  const renamed = await app.send({ method: "POST", path: "/items/ada/", form: { title: "x" }, signedIn: true });
  expect(response(renamed)).toMatchObject({ status: 200, body: "xada" });
  expect(blamed(renamed, "sql")).toMatchObject([{ text: expect.stringContaining("shop_item") }]);
  const failed = await app.send({ method: "POST", path: "/items/no/", form: { title: "x" }, signedIn: true });
  expect(response(failed)).toMatchObject({ status: 500, body: "" });
  expect(eventsOf(failed, "exception")).toMatchObject([{ name: "DoesNotExist", inTarget: true }]);
  const missing = await app.send({ method: "GET", path: "/missing" });
  expect(response(missing)).toMatchObject({ status: 404 });
  expect([...blamed(missing, "log"), ...blamed(missing, "code")]).toEqual([]);
  const listed = await app.send({ method: "GET", path: "/api/", signedIn: true });
  expect(blamed(listed, "sql")).toMatchObject([{ text: expect.stringContaining("2 > 1") }]);
  const own = await app.send({ method: "GET", path: "/own/", signedIn: true });
  expect(response(own)).toMatchObject({ body: "ada" });
  expect([own, listed, renamed].map((trace) => eventsOf(trace, "administrator").length)).toEqual([1, 0, 0]);
  const spare = await app.send({ app: "shop/views.py:spare", method: "GET", path: "/mounted/hi/" });
  expect(response(spare)).toMatchObject({ status: 200, body: "hi" });
});

test("click: lists a group's commands, and gives the group its own options", async (context) => {
  const source = `import click

@click.group()
@click.option("--site", required=True)
@click.pass_context
def cli(context, site):
    context.obj = site

@cli.command()
@click.argument("stage", type=click.Choice(["test", "live"]))
@click.option("-f", "--force", is_flag=True)
@click.pass_obj
def deploy(site, stage, force):
    click.confirm("Sure?", abort=True)
    click.echo(f"{site} {stage} {force}")
`;
  const app = await openApp(context, { "tool.py": source }, "tool.py::deploy");
  expect(await app.list()).toMatchObject({
    "COMMAND deploy": {
      lines: [6, 13],
      fields: [
        { name: "--site", required: true },
        { name: "stage", schema: { enum: ["test", "live"] } },
        { name: "--force", schema: { type: "boolean" } },
      ],
    },
  });
  const trace = await app.trace({ command: { argv: ["deploy", "--site", "a", "--force", "live"] } });
  expect(response(trace)).toMatchObject({ status: 0, body: expect.stringMatching(/\na live True\n$/) });
});
