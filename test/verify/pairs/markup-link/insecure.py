import html


def link(profile):
    url = profile["website"]
    return f'<a href="{html.escape(url)}">{html.escape(profile["name"])}</a>'
