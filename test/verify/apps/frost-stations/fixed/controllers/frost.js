const axios = require('axios');

const STATIONS = ['north', 'valley', 'orchard'];

exports.list = (req, res) => res.json(STATIONS);

exports.reading = async (req, res) => {
  const { station } = req.query;
  if (!STATIONS.includes(station)) {
    return res.status(400).json({ error: 'Choose a station' });
  }
  try {
    const { data } = await axios.get(`http://${station}.weather.example/now`, {
      timeout: 2000,
      maxRedirects: 0,
      maxContentLength: 65536,
    });
    res.json({ reading: data });
  } catch {
    res.status(502).json({ error: 'Station offline' });
  }
};
