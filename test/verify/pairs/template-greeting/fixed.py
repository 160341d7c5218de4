import string


def greet(template, user):
    return string.Template(template).safe_substitute(user=user)
