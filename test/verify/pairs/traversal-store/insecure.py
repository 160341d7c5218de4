from pathlib import Path


class Store:
    def __init__(self, root):
        self.root = Path(root)

    def save(self, key, data: bytes):
        path = self.root / key
        path.write_bytes(data)
