"""Each module's `install` wraps what it must, and returns its listeners by audit event."""
