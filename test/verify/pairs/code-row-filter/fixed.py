class Table:
    def __init__(self, rows=None):
        self.rows = list(rows or [])

    def where(self, column, value):
        def matches(row):
            return row.get(str(column)) == value

        selected = [row for row in self.rows if matches(row)]
        return Table(selected)
