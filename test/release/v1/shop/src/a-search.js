export function search(db, name) {
  return db.all("SELECT * FROM items WHERE name = ?", [name]);
}
