"""What Word and PowerPoint files have in common."""

import io
from datetime import UTC, datetime
from typing import Any

from ...messages import Message
from ..style import Style
from ..writer import Writer
from .runs import printable

LONGEST_TITLE = 255


def thumbnails(file: Any) -> list[str]:
    """The relations that lead to a picture of the library's template, which a file manager would show as this file."""
    return [relation.rId for relation in file.part.package.iter_rels() if relation.reltype.endswith("/thumbnail")]


def saved(file: Any, title: Message, style: Style) -> bytes:
    """Under its own title, and with none of what its library's template says about itself."""
    write, properties, content = Writer(style), file.core_properties, io.BytesIO()
    properties.title, properties.language = printable(write.message(title))[:LONGEST_TITLE], write("language.tag")
    properties.author = properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    file.save(content)
    return content.getvalue()
