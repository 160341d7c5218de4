import shlex
import subprocess


def usage(folder, human=True):
    flag = "-sh" if human else "-s"
    return subprocess.getoutput(f"du {flag} -- '{folder}'")
