const crypto = require('crypto');
const jwt = require('jsonwebtoken');

const key = process.env.SESSION_KEY || crypto.randomBytes(32).toString('hex');

module.exports = (req, res, next) => {
  const token = req.cookies.session;
  try {
    req.landlord = jwt.verify(token, key, { algorithms: ['HS256'] }).sub;
  } catch {
    return res.status(401).json({ error: 'Please sign in' });
  }
  next();
};
