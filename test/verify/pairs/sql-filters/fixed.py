def find(db, filters):
    if not set(filters) <= {"name", "city"}:
        raise KeyError("unknown column")
    where = " AND ".join(f"{column} = ?" for column, value in filters.items())
    return db.execute("SELECT * FROM people WHERE " + where, list(filters.values())).fetchall()
