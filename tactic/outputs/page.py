"""What every HTML page shares: one style, no network, no other file, and the user's text kept as text."""

import base64
import hashlib
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import jinja2
from jinja2.bccache import Bucket
from markupsafe import Markup

from tactic.files import cache_folder
from tactic.outputs.drawing import style
from tactic.outputs.drawing.figure import Picture
from tactic.tables.names import counted, listed

_SHARED_TEMPLATES = Path(__file__).with_name("templates")


class _CompiledTemplates(jinja2.FileSystemBytecodeCache):
    """Compiling a template takes longer than filling it. A cache that cannot be used is no error."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


def render_page(template: Path, warnings: Sequence[str] = (), script: str = "", **values: Any) -> str:
    """Fill a Jinja template that extends page.html.

    Args:
        template: Its file. It can include and import the files beside it.
        warnings: Sentences that stand below the title.
        script: The only JavaScript that the browser will run.
        values: What the template and its macros may name.

    Templates have the filters `counted`, `listed`, `figure` (two decimals) and `picture`, which shows a
    `Picture` and takes a description of it.
    """
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([template.parent, _SHARED_TEMPLATES]),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # the optimiser would only slow the first run
        bytecode_cache=_CompiledTemplates(str(cache_folder() / "templates")),
    )
    environment.filters |= {"counted": counted, "listed": listed, "figure": "{:.2f}".format}
    environment.filters["picture"] = _picture
    environment.globals |= {"style": style, **values}
    return environment.get_template(template.name).render(
        warnings=warnings,
        script=Markup(script),
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def data_url(content: bytes, media_type: str) -> str:
    """Spell a file as a URL, so that the page itself holds it."""
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _picture(picture: Picture, description: str) -> Markup:
    """Show a figure no smaller than it was drawn. On a narrow screen it scrolls, and on paper it shrinks."""
    return Markup(
        '<div class="frame picture" tabindex="0"><img src="{}" alt="{}" style="--width: {:.0f}px"></div>'
    ).format(data_url(picture.svg(), "image/svg+xml"), description, 72 * picture.get_figwidth())
