import json


def bootstrap(state):
    data = json.dumps(state)
    return f"<script>window.state = {data};</script>"
