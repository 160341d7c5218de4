const fs = require('fs');
const path = require('path');

const REPORTS = path.join(__dirname, 'reports');

function download(req, res) {
  const file = path.join(REPORTS, path.normalize(req.params.name));
  res.setHeader('Content-Type', 'text/csv');
  res.end(fs.readFileSync(file));
}

module.exports = { download };
