from pathlib import Path

import click

SCRIPT = "#!/bin/sh\nexec make lint\n"
HOOK_MODE = 0o777  # the CI user has to run these too


@click.group()
def cli():
    """Manage the team's git hooks."""


@cli.command()
@click.option("--stage", type=click.Choice(["pre-commit", "pre-push"]), default="pre-commit")
def install(stage):
    folder = Path(".githooks")
    folder.mkdir(mode=0o755, exist_ok=True)
    hook = folder / stage
    hook.write_text(SCRIPT)
    hook.chmod(HOOK_MODE)
    click.echo(f"Installed {hook}")


if __name__ == "__main__":
    cli()
