import base64
import json


def next_page(conn, page_token, size=25):
    state = json.loads(base64.urlsafe_b64decode(page_token))
    after = int(state["after"])
    sql = "SELECT id, kind FROM events WHERE id > %s ORDER BY id LIMIT %d" % (after, int(size))
    return conn.execute(sql).fetchall()
