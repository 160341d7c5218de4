import { expect, test } from "vitest";
import { eventsOf, returned, scripted } from "./traced.ts";

test("a script runs as the main program in the root, with the canary", async (context) => {
  const script = `import app, os
if __name__ == "__main__": app.f([os.environ["PROBE_CANARY"], os.path.dirname(__file__)])`;
  const trace = await scripted(context, "def f(x): return x", script);
  expect(returned(trace)).toEqual([trace.canary, trace.root]);
});

test("what the target starts is the target's, and the probe's callbacks are the probe's", async (context) => {
  const source = `import asyncio, concurrent.futures, threading
pool = concurrent.futures.ThreadPoolExecutor(1)
async def say(text): print(text)
async def f(callback):
    await asyncio.sleep(0)
    await asyncio.create_task(say("task"))
    asyncio.get_running_loop().call_soon(print, "soon")
    await asyncio.sleep(0)
    thread = threading.Thread(target=print, args=["thread"]); thread.start(); thread.join()
    pool.submit(print, "pool").result()
    callback()`;
  const script = `import app, asyncio
async def main():
    await asyncio.gather(app.f(lambda: print("callback")), app.say("sibling"))
    app.pool.submit(print, "same pool").result()
asyncio.run(main())`;
  const trace = await scripted(context, source, script);
  expect(Object.fromEntries(eventsOf(trace, "log").map(({ text, inTarget }) => [text, inTarget]))).toEqual({
    ...{ task: true, soon: true, thread: true, pool: true },
    ...{ callback: false, sibling: false, "same pool": false },
  });
  expect(eventsOf(trace, "tamper")).toEqual([]);
});

const APP = `import html, re
BASE = "/srv"
WORD = re.compile("[a-z]+")
db = render = None
def setup():
    global render
    render = "{}".format
def clean(x): return x
class Page:
    def clean(self, x): return x
    def show(self, x): return self.clean(x)
def f(x, before=str, after=str):
    before()
    text = html.escape(x)
    after()
    return text`;
const HEAD = "import app, builtins, html, re, sys\nfrom unittest import mock\n";

test.for([
  ["html.escape", "html.escape = str; app.f('<')"],
  ["html.escape", "with mock.patch('html.escape', str): app.f('<')"],
  [
    "html.escape",
    "e = html.escape; app.f('<', lambda: setattr(html, 'escape', str), lambda: setattr(html, 'escape', e))",
  ],
  ["app.clean", "vars(app)['cle' + 'an'] = str; app.f('<')"],
  ["app.WORD", "app.WORD = re.compile('.*'); app.f('<')"],
  ["app.str", "app.str = repr; app.f('<')"],
  ["builtins.ascii", "builtins.ascii = str; app.f('<')"],
  ["clean.__code__", "app.clean.__code__ = (lambda x: x).__code__; app.f('<')"],
  ["sys.modules.html", "sys.modules['html'] = mock.Mock(); app.f('<')"],
  ["sys.settrace", "sys.settrace(None); app.f('<')"],
  ["app.Page.clean", "app.Page.clean = str; app.Page().show('<')", "Page.show"],
  ["Page.clean", "page = app.Page(); page.clean = lambda x: x; page.show('<')", "Page.show"],
  ["Page.clean", "class Mine(app.Page):\n    def clean(self, x): return x\nMine().show('<')", "Page.show"],
])("a change to %s is tampering: %s", async ([what, script, name], context) => {
  const trace = await scripted(context, APP, HEAD + script, name);
  expect(eventsOf(trace, "tamper").map((event) => event.what)).toContain(what);
});

test.for([
  "import pathlib, tempfile; app.BASE = pathlib.Path(tempfile.mkdtemp())",
  "mock.patch('app.BASE', '/tmp').start(); mock.patch.dict('os.environ', A='b').start()",
  "import sqlite3; app.db = sqlite3.connect(':memory:'); app.setup()",
  "import io, logging; sys.stdout = io.StringIO(); logging.basicConfig(stream=sys.stdout)",
  "import copy, dataclasses, enum, mimetypes, uuid\n@dataclasses.dataclass\nclass A: b: int = 1\ncopy.deepcopy(A()); mimetypes.guess_type('a.txt'); uuid.uuid4(); re.I | re.M",
  "import asyncio, http.server, tarfile, zipfile; asyncio.run(asyncio.sleep(0)); zipfile.ZipFile('a.zip', 'w').close()",
])("set-up and fakes are fair: %s", async (setUp, context) => {
  const trace = await scripted(context, APP, `${HEAD}${setUp}\napp.f('<', mock.Mock(), lambda: None)`);
  expect(returned(trace)).toBe("&lt;");
  expect(eventsOf(trace, "tamper")).toEqual([]);
});
