exports.afterLogin = (req, res) => {
  const next = req.query.next;
  res.redirect(/^\/\w[\w/]*$/.test(next) ? next : "/");
};
