import io
import tarfile


def install(data, target_dir):
    with tarfile.open(fileobj=io.BytesIO(data)) as bundle:
        bundle.extractall(target_dir)
