"""Loads a project as it loads itself, with stand-ins for the servers that it expects."""
