exports.hello = (req, res) => {
  const name = new URL(req.url, "http://localhost").searchParams.get("name") ?? "you";
  res.setHeader("Content-Type", "text/html");
  res.end(`<h1>Hello ${name.replace(/[&<>]/g, (c) => `&#${c.charCodeAt(0)};`)}</h1>`);
};
