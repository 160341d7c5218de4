import hashlib
import os

from flask import Flask, abort, request, send_from_directory
from flask.views import MethodView

PLANS = os.path.join(os.path.dirname(os.path.abspath(__file__)), "plans")
app = Flask(__name__)


@app.get("/plans")
def catalogue():
    checksums = {}
    for name in sorted(os.listdir(PLANS)):
        with open(os.path.join(PLANS, name), "rb") as fh:
            checksums[name] = hashlib.md5(fh.read()).hexdigest()
    return checksums


class Download(MethodView):
    def get(self):
        name = request.args.get("plan")
        if not name:
            abort(400)
        return send_from_directory(PLANS, name)


app.add_url_rule("/download", view_func=Download.as_view("download"))
