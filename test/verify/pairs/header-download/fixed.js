exports.head = (filename) => `HTTP/1.1 200 OK\r\nContent-Disposition: attachment; filename=${encodeURIComponent(filename)}\r\n\r\n`;
