from flask import Flask, g, jsonify, request

import saves

app = Flask(__name__)
ROOMS = ["gatehouse", "armoury", "crypt", "throne room"]


@app.before_request
def restore():
    g.state = saves.decode(request.cookies.get("progress", ""))


@app.post("/advance")
def advance():
    room = (g.state["room"] + 1) % len(ROOMS)
    response = jsonify(room=ROOMS[room])
    response.set_cookie("progress", saves.encode({"room": room}), httponly=True, secure=True)
    return response
