import re

from flask import Flask, abort, redirect, request

app = Flask(__name__)
RATES = {"EUR": 1.0, "GBP": 0.85, "NOK": 11.6}
FARES = {"Bergen-Hirtshals": 89, "Dover-Calais": 42}


def return_path():
    target = request.args.get("back", "/fares")
    if re.fullmatch(r"(/[a-z0-9-]+)+", target):
        return target
    return "/fares"


@app.route("/fares")
def fares():
    rate = RATES.get(request.cookies.get("currency"), 1.0)
    return {route: round(fare * rate, 2) for route, fare in FARES.items()}


@app.route("/currency")
def set_currency():
    code = request.args.get("code", "EUR").upper()
    if code not in RATES:
        abort(400)
    response = redirect(return_path())
    response.set_cookie("currency", code, httponly=True, secure=True, samesite="Lax")
    return response
