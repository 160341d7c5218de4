exports.head = (filename) => `HTTP/1.1 200 OK\r\nContent-Disposition: attachment; filename=${filename}\r\n\r\n`;
