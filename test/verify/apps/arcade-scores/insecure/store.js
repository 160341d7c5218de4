const Database = require('better-sqlite3');

const db = new Database(':memory:');
db.exec(`CREATE TABLE scores (player TEXT, email TEXT, region TEXT, points INTEGER);
  INSERT INTO scores VALUES ('ACE', 'ace@mail.example', 'eu', 9100), ('ZED', 'zed@mail.example', 'us', 7200)`);

exports.top = () => db.prepare('SELECT player, points FROM scores ORDER BY points DESC LIMIT 10').all();

exports.inRegion = (region) => {
  return db.prepare(`SELECT player, points FROM scores WHERE region = '${region}'`).all();
};
