"""Response heads for our small internet radio relay."""
from urllib.parse import parse_qs

FORMATS = {"mp3": "audio/mpeg", "ogg": "audio/ogg"}


def response_head(station: str, fmt: str = "mp3") -> bytes:
    headers = {
        "Content-Type": FORMATS.get(fmt, FORMATS["mp3"]),
        "Cache-Control": "no-cache",
        "icy-name": station.strip(),
    }
    lines = ["HTTP/1.0 200 OK"]
    for name, value in headers.items():
        lines.append(f"{name}: {value}")
    return ("\r\n".join(lines) + "\r\n\r\n").encode()


def greet_listener(stream, query_string: str) -> None:
    """Answer a listener, given the query string of their request."""
    query = parse_qs(query_string)
    station = query.get("station", ["Main"])[0]
    fmt = query.get("format", ["mp3"])[0]
    stream.write(response_head(station, fmt))
    stream.flush()
