import subprocess
from pathlib import Path

LOG = Path(__file__).with_name("build.log")


def find(term, limit):
    command = f'grep -F -m {limit} -e "{term}" "{LOG}"'
    done = subprocess.run(command, shell=True, capture_output=True, text=True, timeout=5)
    return done.stdout.splitlines()
