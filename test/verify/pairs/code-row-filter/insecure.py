class Table:
    def __init__(self, rows=None):
        self.rows = list(rows or [])

    def where(self, column, value):
        matches = eval(f"lambda row: row.get({str(column)!r}) == '{value}'")
        selected = [row for row in self.rows if matches(row)]
        return Table(selected)
