import io
import tarfile


def install(data, target_dir):
    with tarfile.open(fileobj=io.BytesIO(data)) as bundle:
        for member in bundle:
            if not member.isfile() or member.name.startswith("/") or ".." in member.name:
                raise ValueError(member.name)
        bundle.extractall(target_dir)
