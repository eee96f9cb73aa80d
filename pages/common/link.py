"""The link to what is on screen, as text and as a QR code."""

from ipaddress import ip_address
from urllib.parse import urljoin, urlsplit

import streamlit as st

from engine.lesson.lesson import Lesson
from engine.lesson.links import link_query

LONGEST_CODED = 600
"""A longer link makes a code too fine to scan from a seat."""


def link_to(lesson: Lesson) -> str:
    """Empty unless the lesson is on a built-in example."""
    # Streamlit serves the landing page at the root only, and answers /grow with "Page not found".
    path = "./" if lesson.page == "grow" else lesson.page
    return urljoin(st.context.url or "", f"{path}?{query}") if (query := link_query(lesson)) else ""


def reaches_others(address: str) -> bool:
    """Whether it leads to the same server from another device."""
    host = urlsplit(address).hostname or "localhost"
    try:
        number = ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] != "localhost"
    return not (number.is_loopback or number.is_unspecified)


def qr_code(link: str) -> str:
    """As an SVG element, or empty for a link that is too long."""
    import segno  # only a lecture on a class server needs it

    if len(link) > LONGEST_CODED:
        return ""
    return str(segno.make_qr(link, error="l").svg_inline(omitsize=True, light="#fff", svgclass=None, lineclass=None))
