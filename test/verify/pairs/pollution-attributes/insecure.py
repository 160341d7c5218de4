def apply(source, target):
    for key, value in source.items():
        if isinstance(value, dict) and hasattr(target, key):
            apply(value, getattr(target, key))
        else:
            setattr(target, key, value)
