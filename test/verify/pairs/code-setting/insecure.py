import ast


def parse_setting(line):
    name, _, value = line.partition("=")
    return name, eval(value or name)
