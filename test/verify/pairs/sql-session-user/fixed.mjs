export function currentUser(db, req) {
  const token = req.headers['x-session-token'];
  if (!token) return null;
  const row = db.prepare('SELECT user_id FROM sessions WHERE token = ?').get(String(token));
  if (!row) {
    return null;
  }
  return { id: row.user_id };
}
