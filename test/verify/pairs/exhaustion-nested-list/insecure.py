def _read(chars):
    items = []
    for char in chars:
        if char == "(":
            items.append(_read(chars))
        elif char == ")":
            break
        elif not char.isspace():
            items.append(char)
    return items


def parse_groups(text):
    return _read(iter(text))
