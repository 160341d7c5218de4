"""Starts Django with the project's settings, less those that need a server."""

from __future__ import annotations

import os
from importlib import import_module

from ..wrapping import within, wrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

MEMORY_CACHE = "django.core.cache.backends.locmem.LocMemCache"
MEMORY_MAIL = "django.core.mail.backends.locmem.EmailBackend"
PLAIN_STATIC_FILES = "django.contrib.staticfiles.storage.StaticFilesStorage"
LOCAL_SETTINGS = {
    "SECURE_SSL_REDIRECT": False,
    "COMPRESS_ENABLED": False,
    "COMPRESS_OFFLINE": False,
    "CELERY_BROKER_URL": "memory://",
    "CELERY_RESULT_BACKEND": "cache+memory://",
}
DATABASE_PREFIX = "django-"
# The files of this run's databases.
databases: list[str] = []


def install(project: dict[str, Any], prepared: str) -> None:
    """Call it before the sinks are installed, so that they see the hash that the project asked for."""

    def load_settings(call: Any, args: Any, kwargs: Any) -> None:
        call(*args, **kwargs)
        _replace_databases(args[0], prepared, project.get("keepsData", False))
        _replace_servers(args[0])

    os.environ["DJANGO_SETTINGS_MODULE"] = project["settings"]
    wrap("django.conf:Settings.__init__", load_settings)
    wrap("django.contrib.auth.hashers:PBKDF2PasswordHasher.encode", _hash_password)
    wrap("hashlib:pbkdf2_hmac", _derive_key)


def start() -> None:
    import_module("django").setup()


def _replace_databases(settings: Any, prepared: str, keeps_data: bool) -> None:
    folder = os.environ["TMPDIR"]
    replaced = {}
    for index, (alias, given) in enumerate({"default": {}, **settings.DATABASES}.items()):
        name = f"{DATABASE_PREFIX}{index}.sqlite3"
        path = f"{folder}/{name}"
        own = [given.get("NAME", "")] if keeps_data and "sqlite" in given.get("ENGINE", "") else []
        start_from = next(filter(os.path.isfile, [f"{prepared}/{name}", *own]), None)
        if start_from and path not in databases:
            with open(start_from, "rb") as source, open(path, "wb") as copy:
                copy.write(source.read())
        databases.append(path)
        atomic = given.get("ATOMIC_REQUESTS", False)
        replaced[alias] = {"ENGINE": "django.db.backends.sqlite3", "NAME": path, "ATOMIC_REQUESTS": atomic}
    settings.DATABASES = replaced


def _replace_servers(settings: Any) -> None:
    vars(settings).update(LOCAL_SETTINGS)
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, "localhost", "testserver"]
    settings.CACHES = {alias: {"BACKEND": MEMORY_CACHE, "LOCATION": alias} for alias in settings.CACHES}
    if getattr(settings, "MAILERS", None):
        settings.MAILERS = {alias: {"BACKEND": MEMORY_MAIL} for alias in settings.MAILERS}
    elif getattr(settings, "EMAIL_BACKEND", "").endswith((".smtp.EmailBackend", ".console.EmailBackend")):
        settings.EMAIL_BACKEND = MEMORY_MAIL
    # A manifest exists only after `collectstatic`.
    if "Manifest" in getattr(settings, "STORAGES", {}).get("staticfiles", {}).get("BACKEND", ""):
        settings.STORAGES = {**settings.STORAGES, "staticfiles": {"BACKEND": PLAIN_STATIC_FILES}}
    if "Manifest" in getattr(settings, "STATICFILES_STORAGE", ""):
        settings.STATICFILES_STORAGE = PLAIN_STATIC_FILES


def _hash_password(call: Any, args: Any, kwargs: Any) -> Any:
    return within.run("password rounds", args[0].iterations, call, args, kwargs)


def _derive_key(call: Any, args: Any, kwargs: Any) -> Any:
    """Does one round where a password hasher asks for its usual number. Any other number takes its real time."""
    if len(args) > 3 and args[3] == within.operations.get("password rounds"):
        return call(*args[:3], 1, *args[4:], **kwargs)
    return call(*args, **kwargs)
