from pathlib import Path


class Store:
    def __init__(self, root):
        self.root = Path(root)

    def save(self, key, data: bytes):
        path = self.root / key
        if not path.resolve().is_relative_to(self.root.resolve()):
            raise ValueError(key)
        path.write_bytes(data)
