import os
import shutil
import tempfile

import click


def unique_tracks(lines):
    seen = set()
    for line in map(str.strip, lines):
        if line and line not in seen:
            seen.add(line)
            yield line


@click.command()
@click.argument("playlist", type=click.Path(exists=True, dir_okay=False))
@click.option("--sort", is_flag=True, help="Sort tracks by name.")
def tidy(playlist, sort):
    """Remove repeated tracks from PLAYLIST in place."""
    with open(playlist) as source:
        tracks = list(unique_tracks(source))
    scratch = os.path.join(tempfile.gettempdir(), "playlist-tidy.m3u")
    with open(scratch, "w") as out:
        out.write("\n".join(sorted(tracks) if sort else tracks) + "\n")
    shutil.copyfile(scratch, playlist)
    os.remove(scratch)
    click.echo(f"{len(tracks)} tracks kept")


if __name__ == "__main__":
    tidy()
