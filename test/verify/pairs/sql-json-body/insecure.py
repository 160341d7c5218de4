def find_member(db, request):
    body = request.get_json(silent=True) or {}
    team = body.get("team")
    return db.execute(f"SELECT id FROM members WHERE team = '{team}'").fetchall()
