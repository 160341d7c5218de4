export async function search(db, req, res) {
  const { q } = req.query;
  const { rows } = await db.query(`SELECT * FROM books WHERE title LIKE '%${q}%'`);
  res.json(rows);
}
