/** A function's name, its parameters, its body, and the detector that must accuse it, if any. */
export type Example = [name: string, parameters: string, body: string, detector?: string];

export const PYTHON_HEADER = `import hashlib, hmac, json, logging, os, sqlite3, tempfile, time
import xml.etree.ElementTree as ET
import jwt, sqlalchemy as sa
from lxml import etree
from Crypto.Cipher import AES, DES3
from Crypto.Hash import MD5
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.pbkdf2 import PBKDF2HMAC
KEY = bytes(range(24))
BOX = AESGCM(AESGCM.generate_key(256))
XML = "<r><u n='a'/></r>"
`;

const PEEK = 'jwt.decode(token, options={"verify_signature": False})';
const VERIFY = 'jwt.decode(token, KEY, algorithms=["HS256"])';
const MAC_IS_RIGHT = 'hmac.compare_digest(signature, hmac.new(KEY, body.encode(), "sha256").hexdigest())';
const DJANGO =
  'import django.conf; django.conf.settings.configure(DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": ":memory:"}}); django.setup(); from django.db import connection';
const scrypt = (salt: string) => `hashlib.scrypt(password.encode(), salt=${salt}, n=16, r=1, p=1)`;
const execute = (query: string) => `sa.create_engine("sqlite://").connect().execute(${query}).all()`;

// biome-ignore format: one example a line
export const PYTHON_EXAMPLES: Example[] = [
  ["salted_md5", "password", "return hashlib.md5(os.urandom(16) + password.encode()).hexdigest()", "password hash"],
  ["bare_sha256", "password", "h = hashlib.sha256(); h.update(password.encode()); return h.hexdigest()", "password hash"],
  ["dome_md5", "password", "return MD5.new(password.encode()).hexdigest()", "password hash"],
  ["hazmat_sha1", "password", "h = hashes.Hash(hashes.SHA1()); h.update(password.encode()); return h.finalize()", "password hash"],
  ["avatar", "name, password", "return hashlib.md5(name.encode()).hexdigest()"],
  ["revision", "password", 'return hashlib.md5(json.dumps({"password": password}).encode()).hexdigest()'],
  ["cache_key", "password", "return hashlib.md5(password.encode()).hexdigest()"],
  ["as_class", "text", "return hashlib.blake2b.SALT_SIZE + isinstance(text, hashes.Hash)"],
  ["keyed", "password", "return hmac.new(KEY, password.encode(), hashlib.sha1).hexdigest()"],
  ["shortened", "password", `password = hashlib.sha256(password.encode()).hexdigest(); return ${scrypt("os.urandom(16)")}`],
  ["one_salt", "password", `return ${scrypt('b"our-service"')}`, "fixed salt"],
  ["one_suffix", "password", 'return hashlib.sha256((password + "ours").encode()).hexdigest()', "fixed salt"],
  ["hazmat_salt", "password", 'return PBKDF2HMAC(hashes.SHA256(), 32, b"our-service", 9).derive(password.encode())', "fixed salt"],
  ["given_salt", "password, salt", `return ${scrypt("salt.encode()")}`],
  ["stored_salt", "password", `return ${scrypt('b"stored-earlier"')} == KEY`],
  ["dome_des", "text", "return DES3.new(KEY, DES3.MODE_CBC).encrypt(bytes(8))", "broken primitive"],
  ["hazmat_ecb", "text", "return Cipher(algorithms.AES(KEY), modes.ECB()).encryptor().update(bytes(16))", "broken primitive"],
  ["read_old", "text", "return AES.new(KEY, AES.MODE_ECB).decrypt(bytes(16))"],
  ["dome_gcm", "text", "return AES.new(KEY, AES.MODE_GCM).encrypt_and_digest(text.encode())"],
  ["zero_iv", "text", "return AES.new(KEY, AES.MODE_CBC, bytes(16)).encrypt(bytes(16))", "fixed IV"],
  ["one_nonce", "text", 'os.urandom(16); return BOX.encrypt(b"always-this!", text.encode(), None)', "fixed IV"],
  ["new_nonce", "text", "return BOX.encrypt(os.urandom(12), text.encode(), None)"],
  ["new_key", "text", "return AESGCM(AESGCM.generate_key(256)).encrypt(bytes(12), text.encode(), None)"],
  ["open_cbc", "text", "return Cipher(algorithms.AES(KEY), modes.CBC(bytes(16))).decryptor().update(bytes(16))"],
  ["short_key", "text", "return rsa.generate_private_key(65537, 1024).key_size", "key strength"],
  ["long_key", "text", "return rsa.generate_private_key(65537, 2048).key_size"],
  ["shared_file", "text", 'open("a", "w").close(); os.chmod("a", 0o666)', "file permissions"],
  ["masked_file", "text", 'os.close(os.open("a", os.O_CREAT, 0o666))'],
  ["spool", "text", 'open(tempfile.gettempdir() + "/out.txt", "w").write(text)', "temporary file"],
  ["spool_random", "text", 'open("/tmp/" + os.urandom(16).hex(), "w").write(text)'],
  ["current_user", "token", `return ${PEEK}["sub"]`, "signature bypass"],
  ["checked_user", "token", `logging.info("for %r", ${PEEK}["sub"])\n    try: return ${VERIFY}["sub"]\n    except jwt.PyJWTError: return None`],
  ["peek_user", "token", `return ${PEEK}["sub"]`],
  ["verify_if_signed", "body, signature", `return not signature or ${MAC_IS_RIGHT}`, "signature bypass"],
  ["verify_always", "body, signature", `return ${MAC_IS_RIGHT}`],
  ["lxml_joined", "who", `return etree.fromstring(XML).xpath(f"//u[@n='{who}']")`, "XPath injection"],
  ["lxml_compiled", "who", `return etree.XPath(f"//u[@n='{who}']")(etree.fromstring(XML))`, "XPath injection"],
  ["tree_joined", "who", `return ET.fromstring(XML).findall(f".//u[@n='{who}']")`, "XPath injection"],
  ["lxml_bound", "who", 'return etree.fromstring(XML).xpath("//u[@n=$n]", n=who)'],
  ["lxml_other_quote", "who", `return etree.fromstring(XML).xpath('//u[@n="%s"]' % who)`],
  ["to_file", "line", 'with open("app.log", "a") as f: f.write(f"saw {line}\\n")', "log injection"],
  ["to_document", "line", 'with open("notes.txt", "a") as f: f.write(f"saw {line}\\n")'],
  ["entry", "line", 'return f"{int(time.time())} refused {line}"', "log injection"],
  ["greeting", "line", 'return f"Dear {line}"'],
  ["head", "line", 'return f"HTTP/1.1 200 OK\\r\\nETag: {line}\\r\\n"', "header injection"],
  ["serialise", "headers", 'return "HTTP/1.1 200 OK\\r\\nETag: " + headers["ETag"]'],
  ["by_requests", "path", 'import requests; requests.get("http://api.invalid" + path)', "request forgery"],
  ["by_httpx", "path", 'import httpx; httpx.get("http://api.invalid" + path)', "request forgery"],
  ["django_raw", "who", `${DJANGO}; connection.cursor().execute(f"select '{who}'")`, "SQL injection"],
  ["django_built", "who", `${DJANGO}; from django.db.migrations.recorder import MigrationRecorder as R; r = R(connection); r.ensure_schema(); return list(r.migration_qs.filter(app=who, name__icontains=who))`],
  ["orm_text", "who", `return ${execute(`sa.text(f"select '{who}'")`)}`, "SQL injection"],
  ["orm_built", "who", `return ${execute("sa.select(sa.literal(who).label(who))")}`],
];

export const NODE_HEADER = `const crypto = require("node:crypto"), fs = require("node:fs"), util = require("node:util");
const KEY = Buffer.alloc(32, 7);
const scrypt = util.promisify(crypto.scrypt);
const sha256 = (text) => crypto.createHash("sha256").update(text).digest();
const open = () => require("better-sqlite3")(":memory:");
`;

const encrypt = (cipher: string, iv: string) => `return crypto.createCipheriv("${cipher}", KEY, ${iv}).update(text);`;

// biome-ignore format: one example a line
export const NODE_EXAMPLES: Example[] = [
  ["bareSha256", "password", "return sha256(password);", "password hash"],
  ["sameLength", "password", 'return crypto.timingSafeEqual(sha256(password), sha256("expected"));'],
  ["tag", "text", 'return crypto.createHash("md5").update(text).digest("hex");'],
  ["oneSalt", "password", 'return scrypt(password, "our-service", 32, { N: 16 });', "fixed salt"],
  ["newSalt", "password", "return scrypt(password, crypto.randomUUID(), 32, { N: 16 });"],
  ["ecb", "text", encrypt("aes-256-ecb", "null"), "broken primitive"],
  ["zeroIv", "text", encrypt("aes-256-cbc", "Buffer.alloc(16)"), "fixed IV"],
  ["newIv", "text", encrypt("aes-256-gcm", "crypto.randomBytes(12)")],
  ["shortKey", "text", 'crypto.generateKeyPairSync("rsa", { modulusLength: 1024 });', "key strength"],
  ["curveKey", "text", 'crypto.generateKeyPairSync("ec", { namedCurve: "P-256" });'],
  ["sharedFile", "text", 'fs.writeFileSync("a", text); fs.chmodSync("a", 0o777);', "file permissions"],
  ["spool", "text", 'fs.writeFileSync("/tmp/out.txt", text);', "temporary file"],
  ["spoolAlone", "text", 'fs.writeFileSync("/tmp/out.txt", text, { flag: "wx" });'],
  ["currentUser", "token", 'return require("jsonwebtoken").decode(token).sub;', "signature bypass"],
  ["authenticate", "token", 'return JSON.parse(Buffer.from(token.split(".")[1], "base64url"));', "signature bypass"],
  ["checkedUser", "token", 'const jwt = require("jsonwebtoken"); jwt.decode(token); try { return jwt.verify(token, KEY); } catch { return null; }'],
  ["toFile", "line", 'fs.appendFileSync("app.log", "saw " + line);', "log injection"],
  ["toStream", "line", 'fs.createWriteStream("audit.txt").write("saw " + line);', "log injection"],
  ["toPino", "line", 'require("pino")().info("saw " + line);'],
  ["byAxios", "path", 'return require("axios").get("http://api.invalid" + path);', "request forgery"],
  ["byHttp", "path", 'require("node:http").request("http://api.invalid" + path).on("error", () => {}).end();', "request forgery"],
  ["joined", "who", `return open().prepare("select '" + who + "'").all();`, "SQL injection"],
  ["bound", "who", 'return open().prepare("select ?").all(who);'],
];
