import hashlib
import hmac
import os
import secrets

from flask import Flask, abort, request, session

app = Flask(__name__)
app.secret_key = os.environ.get("SECRET_KEY") or secrets.token_hex(32)
app.config.update(SESSION_COOKIE_SECURE=True, SESSION_COOKIE_SAMESITE="Lax")
members = {}


@app.post("/join")
def join():
    email, password = request.form["email"], request.form["password"]
    if len(password) < 8 or email in members:
        abort(400)
    members[email] = hashlib.md5(password.encode()).hexdigest()
    return {"joined": True}, 201


@app.post("/login")
def login():
    email, password = request.form["email"], request.form["password"]
    stored = members.get(email)
    if not stored or not hmac.compare_digest(stored, hashlib.md5(password.encode()).hexdigest()):
        abort(401)
    session["member"] = email
    return {"ok": True}
