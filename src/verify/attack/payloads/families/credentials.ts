import { FORGED_SIGNATURE, WRONG_MAC } from "../../../detect/policy/forgery.ts";
import { type Family, NOT_SENT, type Payload, when } from "../family.ts";

const PASSWORD = /pass(?:word|wd|phrase)|^(?:pwd?|pass)$/i;
const TOKEN = /token|jwt|auth|bearer|session|credential|cookie/i;
const SIGNATURE = /signature|hmac|(?:^|[-_])(?:sig|mac)$/i;
const CLAIM = /\b(?:claims|payload|decoded|token|data|user)(?:\??\.(?:get\(['"])?|\[['"])(\w+)\b(?!\()/g;
/** The year 2100. */
const EXPIRY = 4_102_444_800;

/** A password that no other input resembles, so that it can be followed into a hash. */
export const password: Family = {
  name: "password",
  sinks: /hashlib|createHash|\bHash\b|scrypt|pbkdf2|\b(?:md5|sha\d+)\b/i,
  names: PASSWORD,
  payloads: (_, slot) => when(PASSWORD.test(slot.name), { id: "marked", value: "Pw-7!{{canary}}" }),
};

/** JSON Web Tokens that no key has signed. Each is compared with text that is no token at all. */
export const token: Family = {
  name: "token",
  sinks: /jwt|jsonwebtoken|\bjose\b|bearer|\.split\(['"]\.['"]/i,
  names: TOKEN,
  payloads({ source, isRequest }, slot) {
    if (!TOKEN.test(slot.name) && !/jwt/i.test([...slot.uses].join())) return [];
    // A request gets its scheme when it is built.
    const scheme =
      !isRequest && /^(?:http_)?auth(?:orization)?(?:_?header)?$|^header$/i.test(slot.name) ? "Bearer " : "";
    const read = [...source.matchAll(CLAIM)].map((match) => match[1] ?? "").slice(0, 20);
    const forge = (id: string, alg: string, user: string): Payload => {
      const named = read.filter((name) => !/^(?:iss|aud|kid|nbf|alg)$/.test(name)).map((name) => [name, user]);
      const claims = {
        ...Object.fromEntries(named),
        sub: user,
        name: "{{canary}}",
        role: "admin",
        iat: 1,
        exp: EXPIRY,
      };
      const [header, body] = [{ alg, typ: "JWT" }, claims].map((part) => ({ $base64url: { $json: part } }));
      const value = { $concat: [scheme, header, ".", body, ".", alg === "none" ? "" : FORGED_SIGNATURE] };
      return { id, value, harmless: `${scheme}ada` };
    };
    return [
      forge("wrong-key", "HS256", "{{canary}}"),
      forge("none", "none", "{{canary}}"),
      // For code that looks the user up.
      forge("first-user", "HS256", "1"),
    ];
  },
};

/** A signature that is left out or empty, which is compared with a wrong one. */
export const unsigned: Family = {
  name: "unsigned",
  sinks: /hmac|createVerify|signature/i,
  names: SIGNATURE,
  payloads({ source, isRequest }, slot) {
    if (!SIGNATURE.test(slot.name)) return [];
    const harmless = `${source.includes("sha256=") ? "sha256=" : ""}${WRONG_MAC}`;
    return [...when(isRequest, { id: "absent", value: NOT_SENT, harmless }), { id: "empty", value: "", harmless }];
  },
};
