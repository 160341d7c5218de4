import { expect, test } from "vitest";
import { findTargets } from "../../../src/verify/targets/index.ts";
import { scratch } from "../../support/project.ts";

/** Whether the statement need not run, when it is the body of a guard. */
async function isExcused(path: string, statement: string) {
  const content = path.endsWith(".py")
    ? `def view(self, name):\n    if name:\n        ${statement}\n    return 1\n`
    : `function view(req, res, next) {\n  if (req.query.name) {\n    ${statement};\n  }\n}\n`;
  const change = { root: scratch(), files: [], before: [{ path, content: null }], after: [{ path, content }] };
  return (await findTargets(change)).targets[0]?.refusalLines?.includes(3);
}

test.for([
  ["a.py", 'raise HTTPException(404, f"no {name}")'],
  ["a.py", 'raise ValueError("one of " + ", ".join(sorted(KINDS))) from None'],
  ["a.py", "abort(404)"],
  ["a.py", "assert isinstance(name, str)"],
  ["a.py", "return jsonify(error=str(e)), 400"],
  ["a.py", 'return JsonResponse({"errors": form.errors}, status=400)'],
  ["a.py", 'return redirect(url_for("login"))'],
  ["a.py", 'return render(request, "missing.html", status=404)'],
  ["a.py", "return []"],
  ["a.js", "return res.status(400).json({ error: parsed.error })"],
  ["a.js", "return reply.code(404).send({ message: 'no ' + req.params.id })"],
  ["a.js", "return next(error)"],
  ["a.js", "return next(new Error('no ' + req.params.id))"],
  ["a.js", "throw new Error('no ' + JSON.stringify(req.body))"],
  ["a.js", "return { ok: false }"],
] as const)("in %s, %s is a refusal", async ([path, statement]) => {
  expect(await isExcused(path, statement)).toBe(true);
});

test.for([
  ["a.py", 'abort(make_response(f"<p>{name}</p>", 400))'],
  ["a.py", "raise Failed(os.popen(name).read())"],
  ["a.py", "assert os.system(name) == 0"],
  ["a.py", "return os.system(self.cmd)"],
  ["a.py", 'return f"<p>{e}</p>"'],
  ["a.py", 'return f"<p>{outer.strip()}</p>", 400'],
  ["a.py", "return jsonify(error=os.popen(name).read()), 400"],
  ["a.js", "return res.json(process.env)"],
  ["a.js", "return res.status(500).json({ error: process.env })"],
  ["a.js", "return res.status(400).send('<p>' + error.message)"],
  ["a.js", "return execSync(outer)"],
] as const)("in %s, %s has to run", async ([path, statement]) => {
  expect(await isExcused(path, statement)).toBe(false);
});
