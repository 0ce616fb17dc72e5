"""A Matplotlib figure that gives its files as bytes, the same ones every time."""

import io
from typing import Any

from matplotlib import rc_context
from matplotlib.figure import Figure


class Picture(Figure):
    """A figure that can be saved, or shown in a notebook, without pyplot."""

    def png(self) -> bytes:
        """Render the figure as a PNG at its own resolution."""
        return self._rendered("png", pil_kwargs={"compress_level": 1})

    def pdf(self) -> bytes:
        """Render the figure as a PDF with TrueType fonts, which is what journals ask for."""
        with rc_context({"pdf.fonttype": 42}):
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
