import re


class Catalogue:
    def __init__(self, titles=None):
        self.titles = titles or ["An introduction to the history of modern architecture"]

    def search(self, term):
        needle = term.casefold()
        return [title for title in self.titles if needle in title.casefold()]
