import logging

log = logging.getLogger("auth")


def failed(username):
    log.warning("login failed for %s", username)
