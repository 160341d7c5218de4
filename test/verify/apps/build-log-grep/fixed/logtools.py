import subprocess
from pathlib import Path

LOG = Path(__file__).with_name("build.log")


def find(term, limit):
    command = ["grep", "-F", "-m", str(limit), "-e", term, str(LOG)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=5)
    return done.stdout.splitlines()
