import re

NAME = re.compile(r"^([A-Za-z]+ ?)+$")


def is_name(text):
    return bool(NAME.match(text))
