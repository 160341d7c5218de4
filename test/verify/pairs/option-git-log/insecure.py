import subprocess


def history(repo_dir, ref):
    return subprocess.run(["git", "log", "--oneline", ref], cwd=repo_dir, capture_output=True).stdout
