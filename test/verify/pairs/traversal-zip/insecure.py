import os
import zipfile


def unpack(archive_path, dest):
    with zipfile.ZipFile(archive_path) as archive:
        for name in archive.namelist():
            with open(os.path.join(dest, name), "wb") as out:
                out.write(archive.read(name))
