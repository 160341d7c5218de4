import string


def greet(template, user):
    return template.format(user=user)
