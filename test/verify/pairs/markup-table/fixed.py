from html import escape


def table(rows):
    body = ""
    for row in rows:
        body += "<tr>" + "".join("<td>%s</td>" % escape(str(cell)) for cell in row) + "</tr>"
    return "<table>" + body + "</table>"
