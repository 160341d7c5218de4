def find_member(db, request):
    body = request.get_json(silent=True) or {}
    team = body.get("team")
    return db.execute("SELECT id FROM members WHERE team = ?", (team,)).fetchall()
