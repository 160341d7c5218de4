exports.afterLogin = (req, res) => {
  const next = req.query.next;
  res.redirect(next.startsWith("/") ? next : "/");
};
