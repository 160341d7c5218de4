export async function search(db, req, res) {
  const { q } = req.query;
  const { rows } = await db.query(`SELECT * FROM books WHERE title LIKE $1`, [`%${q}%`]);
  res.json(rows);
}
