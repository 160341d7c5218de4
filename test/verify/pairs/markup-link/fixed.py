import html


def link(profile):
    url = profile["website"]
    if not url.startswith(("http://", "https://")):
        url = "#"
    return f'<a href="{html.escape(url)}">{html.escape(profile["name"])}</a>'
