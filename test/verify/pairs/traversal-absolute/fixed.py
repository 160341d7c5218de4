import os

NOTES = os.path.join(os.path.dirname(__file__), "notes")


def read_note(slug):
    if os.path.basename(slug) != slug:
        raise ValueError(slug)
    with open(os.path.join(NOTES, slug + ".md")) as note:
        return note.read()
