import csv
import io
from xml.sax.saxutils import escape


def _row(cells, tag):
    cells = [escape(cell) for cell in cells]
    return "<tr>" + "".join(f"<{tag}>{cell}</{tag}>" for cell in cells) + "</tr>"


def preview_csv(text, max_rows=20):
    rows = list(csv.reader(io.StringIO(text)))[:max_rows]
    body = [_row(cells, "td" if index else "th") for index, cells in enumerate(rows)]
    return "<table>" + "".join(body) + "</table>"
