def find(db, filters):
    where = " AND ".join(f"{column} = ?" for column, value in filters.items())
    return db.execute("SELECT * FROM people WHERE " + where, list(filters.values())).fetchall()
