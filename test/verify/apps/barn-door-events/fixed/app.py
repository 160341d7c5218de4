import logging

from flask import Flask, request

logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
audit = logging.getLogger("barn.audit")

app = Flask(__name__)
doors = {1: "closed", 2: "closed"}


@app.get("/doors")
def status():
    return doors


@app.post("/doors/<int:number>")
def report(number):
    body = request.get_json()
    if number not in doors:
        return {"error": "no such door"}, 404
    if body.get("state") not in ("open", "closed"):
        return {"error": "state must be open or closed"}, 400
    doors[number] = body["state"]
    reason = str(body.get("reason", "not given"))[:200]
    audit.info("door %d %s, reason: %r", number, doors[number], reason)
    return {"state": doors[number]}
