import re


class Catalogue:
    def __init__(self, titles=None):
        self.titles = titles or ["An introduction to the history of modern architecture"]

    def search(self, term):
        pattern = re.compile(term, re.IGNORECASE)
        return [title for title in self.titles if pattern.search(title)]
