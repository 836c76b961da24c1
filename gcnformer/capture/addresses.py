"""Stream addresses."""

import re

# Cameras take passwords before the host, in the query and even in the path.
_SECRET_SETTING = re.compile(r"((?:pass|pwd|token|secret|key|auth)\w*=)[^&;]*", re.IGNORECASE)


def public_name(url: str) -> str:
    """The address without anything that may be a password, for titles, messages, results and recent files."""
    scheme, separator, rest = url.partition("://")
    # Not a URL parser's job: people paste passwords with a bare @, / or # in them.
    if query := re.search(r"\?.*=.*@", rest):
        # The @ is in the query, unless it ends a password that began at a colon. Where both may be, neither is shown.
        rest = "***" if ":" in rest[: query.start()] else rest[: query.start()]
    if _SECRET_SETTING.search(re.split(r"[/?]", rest)[0]):  # the password itself looks like a setting
        rest = rest.rpartition("@")[2]
    rest = _SECRET_SETTING.sub(r"\1***", rest).rpartition("@")[2]
    return scheme + separator + re.split(r"[?#]", rest)[0]
