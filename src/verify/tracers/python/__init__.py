"""The Python tracer. `main.py` loads it under a name that no project can have."""
