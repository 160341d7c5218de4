import json


def bootstrap(state):
    data = json.dumps(state).replace("<", "\\u003c")
    return f"<script>window.state = {data};</script>"
