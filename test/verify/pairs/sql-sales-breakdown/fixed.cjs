function identifier(name) {
  if (!['region', 'product', 'channel'].includes(name)) throw new Error('unknown dimension');
  return `"${name}"`;
}

module.exports = async function salesBreakdown(db, { groupBy, year }) {
  const column = identifier(groupBy);
  const sql = `SELECT ${column}, SUM(total) FROM sales WHERE year = $1 GROUP BY ${column}`;
  return db.query(sql, [year]);
};
