"""A Matplotlib figure that gives its files as bytes, the same ones every time."""

import io
import os
import zlib
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.text import Text


class Picture(Figure):
    """A figure that can be saved, or shown in a notebook, without pyplot."""

    def png(self) -> bytes:
        """Render the figure as a PNG at its own resolution."""
        return self._rendered("png", pil_kwargs={"compress_level": 1, "compress_type": zlib.Z_RLE})

    def pdf(self) -> bytes:
        """Render the figure as a PDF with TrueType fonts, which is what journals ask for."""
        # Matplotlib embeds an OpenType font as if it were TrueType, so those go in as Type 3 outlines.
        files = (text.get_fontproperties().get_file() for text in self.findobj(Text))
        true_type = all(file is None or os.fsdecode(file).lower().endswith(".ttf") for file in files)
        with rc_context({"pdf.fonttype": 42 if true_type else 3}):
            return self._rendered("pdf", metadata={"CreationDate": None})

    def svg(self) -> bytes:
        """Render the figure as an SVG whose text can be searched and edited."""
        with rc_context({"svg.fonttype": "none", "svg.hashsalt": "tactic"}):
            return self._rendered("svg", metadata={"Date": None})

    def _rendered(self, kind: str, **options: Any) -> bytes:
        file = io.BytesIO()
        self.savefig(file, format=kind, dpi="figure", **options)
        return file.getvalue()

    _repr_png_ = png
