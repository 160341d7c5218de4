const fs = require('fs');
const path = require('path');

const REPORTS = path.join(__dirname, 'reports');

function download(req, res) {
  const file = path.join(REPORTS, path.normalize(req.params.name));
  if (!file.startsWith(REPORTS + path.sep)) {
    res.statusCode = 403;
    return res.end();
  }
  res.setHeader('Content-Type', 'text/csv');
  res.end(fs.readFileSync(file));
}

module.exports = { download };
