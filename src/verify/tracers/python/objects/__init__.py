"""Builds the project's own objects for a data probe."""
