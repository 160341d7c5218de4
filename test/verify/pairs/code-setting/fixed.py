import ast


def parse_setting(line):
    name, _, value = line.partition("=")
    return name, ast.literal_eval(value or name)
