"""A page of ours inside another program's page, such as a notebook."""

from html import escape

from .style import Style
from .writer import Writer

COMPACT = (
    "html body { padding-inline: .2rem; } html .ct-top { font-size: 14px; }"
    "html .ct-top h1 { overflow: hidden; white-space: nowrap; text-overflow: ellipsis; }"
)
"""A cell has less room than a window, so the heading gives way to the board."""


def embedded(page: str, height: int, style: Style) -> str:
    """A frame of its own keeps the page's keys, styles and names apart from its host's, and from other such pages.

    Without the base, a link within the page would lead to the host's address. A host that does not trust its file
    removes frames and their text, but keeps the sentence after this one.
    """
    write = Writer(style)
    inner = page.replace("<head>", f'<head>\n<base href="about:srcdoc">\n<style>{COMPACT}</style>', 1)
    return (
        f'<iframe sandbox="allow-scripts" allow="fullscreen *" title="{escape(write("api.board"))}" '
        f'style="display:block;width:100%;height:{height}px;border:0" srcdoc="{escape(inner)}"></iframe>\n'
        f"<small>{escape(write('api.board_help'))}</small>"
    )


def without_maths(fragment: str) -> str:
    """Jupyter would typeset a label such as $10-$20. These are the classes that MathJax 2 and 3 pass over."""
    return f'<div class="tex2jax_ignore mathjax_ignore">{fragment}</div>'
