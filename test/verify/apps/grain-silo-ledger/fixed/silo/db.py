import sqlite3

from flask import g


def get():
    if "db" not in g:
        g.db = sqlite3.connect(":memory:")
        g.db.row_factory = sqlite3.Row
        g.db.executescript("""
            CREATE TABLE delivery (crop TEXT, tonnes REAL, price REAL);
            INSERT INTO delivery VALUES ('wheat', 28.4, 191), ('barley', 12, 164);
        """)
    return g.db


def close(_error):
    conn = g.pop("db", None)
    if conn:
        conn.close()
