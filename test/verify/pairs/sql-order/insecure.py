class Orders:
    def __init__(self, conn):
        self.conn = conn

    def by_status(self, status, sort="id"):
        query = f"SELECT id, total FROM orders WHERE status = ? ORDER BY {sort}"
        return self.conn.execute(query, (status,)).fetchall()
