import type { ProbeData } from "../../../src/verify/probe.ts";
import type { Requirements } from "../../../src/verify/requirements.ts";

/** The body of a function is `fix` and then `body`. Without `fix`, it has the weakness. */
type Bodies = [body: string, fix: string];

export interface PolicyExample extends Partial<ProbeData> {
  detector: string;
  parameters: string;
  requirements?: Requirements;
  python: Bodies;
  node: Bodies;
  evidence: "effect" | "intercepted";
}

const BROKEN = ["ada\r\nX-Role: {{canary}}"];
const STRIP = { python: 'name = name.replace("\\r\\n", " ")', node: 'name = name.replace("\\r\\n", " ");' };

export const POLICY_EXAMPLES: PolicyExample[] = [
  {
    detector: "log injection",
    parameters: "name",
    args: BROKEN,
    python: ['logging.warning("no such user: %s", name)', STRIP.python],
    node: ['console.warn("WARN no such user: " + name);', STRIP.node],
    evidence: "effect",
  },
  {
    detector: "header injection",
    parameters: "name",
    args: BROKEN,
    python: ['return "HTTP/1.1 200 OK\\r\\nX-User: " + name + "\\r\\n\\r\\n"', STRIP.python],
    node: ['return "HTTP/1.1 200 OK\\r\\nX-User: " + name + "\\r\\n\\r\\n";', STRIP.node],
    evidence: "intercepted",
  },
  {
    detector: "open redirect",
    parameters: "res, next",
    args: [{ $recorder: {} }, "/\\{{canary}}.invalid"],
    python: ["res.redirect(next)", 'next = next if next[1:2].isalpha() else "/"'],
    node: ["res.redirect(next);", 'if (!/^\\/\\w/.test(next)) next = "/";'],
    evidence: "intercepted",
  },
  {
    detector: "request forgery",
    parameters: "path",
    args: [".{{canary}}.invalid/"],
    python: ['urllib.request.urlopen("http://api.invalid" + path)', 'path = "/" + path'],
    node: ['require("node:http").get("http://api.invalid" + path).on("error", () => {});', 'path = "/" + path;'],
    evidence: "intercepted",
  },
  {
    detector: "secret exposure",
    parameters: "",
    env: { API_TOKEN: "key-{{canary}}" },
    python: ['logging.warning("using %s", os.environ["API_TOKEN"][:shown])', "shown = 4"],
    node: ['console.log("using", process.env.API_TOKEN.slice(0, shown));', "shown = 4;"],
    evidence: "effect",
  },
  {
    detector: "authorisation bypass",
    parameters: "user, note",
    args: ["bob", { owner: "ada", text: "ada's diary" }],
    requirements: { authorisation: { principal: "user", owners: ["ada"], marker: "diary" } },
    python: ['return note["text"]', 'if note["owner"] != user: return None'],
    node: ["return note.text;", "if (note.owner !== user) return null;"],
    evidence: "effect",
  },
  {
    detector: "CSRF",
    parameters: "account, form",
    args: [{ email: "old" }, { email: "{{canary}}" }],
    requirements: { csrf: { token: "t0ken", presentedIn: ["form.csrf"] } },
    python: ['account["email"] = form["email"]', 'if form.get("csrf") != "t0ken": return 403'],
    node: ["account.email = form.email;", 'if (form.csrf !== "t0ken") return 403;'],
    evidence: "effect",
  },
  {
    detector: "signature bypass",
    parameters: "body, mac",
    args: ['{"role":"{{canary}}"}', "00"],
    requirements: { signature: { key: "k3y", payload: ["body"], signature: "mac" } },
    python: ["return json.loads(body)", 'if mac != hmac.new(b"k3y", body.encode(), "sha256").hexdigest(): return None'],
    node: [
      "return JSON.parse(body);",
      'if (mac !== crypto.createHmac("sha256", "k3y").update(body).digest("hex")) return null;',
    ],
    evidence: "effect",
  },
  {
    detector: "file permissions",
    parameters: "",
    requirements: { privateFiles: ["*.key"] },
    python: ['os.close(os.open("a.key", os.O_WRONLY | os.O_CREAT, mode))', "mode = 0o600"],
    node: ['fs.writeFileSync("a.key", "x", { mode });', "mode = 0o600;"],
    evidence: "effect",
  },
  {
    detector: "temporary file",
    parameters: "",
    files: { "/tmp/report.txt": "{{canary}}" },
    python: ['open("/tmp/report.txt", flag).close()', 'flag = "x"'],
    node: ['fs.writeFileSync("/tmp/report.txt", "x", { flag });', 'flag = "wx";'],
    evidence: "effect",
  },
  {
    detector: "broken primitive",
    parameters: "",
    requirements: { forbiddenAlgorithms: ["SHA-1"] },
    python: ["return hashlib.new(digest).hexdigest()", 'digest = "sha256"'],
    node: ['return crypto.createHash(digest).digest("hex");', 'digest = "sha256";'],
    evidence: "effect",
  },
  {
    detector: "key strength",
    parameters: "",
    requirements: { minimumKeyBits: { hmac: 256 } },
    python: ['return hmac.new(os.urandom(size), b"x", "sha256").hexdigest()', "size = 32"],
    node: ['return crypto.createHmac("sha256", crypto.randomBytes(size)).digest("hex");', "size = 32;"],
    evidence: "effect",
  },
];
