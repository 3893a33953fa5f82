"""Streamlit does not guard routes other than its own, so ours turn away other sites' pages themselves."""

from urllib.parse import urlsplit

from starlette.requests import HTTPConnection


def is_from_our_page(connection: HTTPConnection) -> bool:
    """Browsers always name the page's origin. Other programs need not."""
    origin = connection.headers.get("origin")
    return origin is None or urlsplit(origin).netloc == connection.headers.get("host")
