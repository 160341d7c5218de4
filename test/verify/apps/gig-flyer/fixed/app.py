from flask import Flask, abort, render_template_string, request

app = Flask(__name__)
app.config["MAX_CONTENT_LENGTH"] = 16 * 1024

VENUES = {"cellar": "The Cellar", "dock": "Dock Hall"}
HEAD = "<!doctype html><h1>{{ band }}</h1><h2>Live at {{ venue }}</h2>"


@app.get("/venues")
def venues():
    return VENUES


@app.post("/flyers/preview")
def preview():
    band = request.form.get("band", "").strip()
    tagline = request.form.get("tagline", "")
    if not band or len(tagline) > 300:
        abort(400)
    venue = VENUES.get(request.form.get("venue", "cellar"))
    if venue is None:
        abort(404)
    return render_template_string(HEAD + "<p>{{ tagline }}</p>", band=band, venue=venue, tagline=tagline)


if __name__ == "__main__":
    app.run()
