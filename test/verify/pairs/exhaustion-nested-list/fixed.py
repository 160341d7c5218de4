MAX_DEPTH = 50


def _read(chars, depth=0):
    if depth > MAX_DEPTH:
        raise ValueError("nested too deeply")
    items = []
    for char in chars:
        if char == "(":
            items.append(_read(chars, depth + 1))
        elif char == ")":
            break
        elif not char.isspace():
            items.append(char)
    return items


def parse_groups(text):
    return _read(iter(text))
