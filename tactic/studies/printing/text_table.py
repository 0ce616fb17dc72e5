"""A table of text, and its Markdown, LaTeX and CSV forms."""

import re
import string
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from tactic.outputs.sheets import csv_text
from tactic.tables.names import printable

Entry: TypeAlias = dict[str, float | str]
# A LaTeX float cannot break across pages, so a longer table becomes several: one for each panel.
LINES_A_PAGE, LETTERS_A_LINE = 48, 200
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": "$<$",
    ">": "$>$",
}
_LATEX |= {"|": "$|$", "[": "{[}", "]": "{]}", "²": "$^2$"} | {mark: f"\\{mark}" for mark in "&%$#_{}"}

_PUNCTUATION = "\N{EN DASH}—\u2018\u2019“”…€"
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi "
    "chi psi omega"
)
_LATEX |= {
    letter: f"$\\{name}$" for letter, name in zip("αβγδεζηθικλμνξπρστυφχψω", _GREEK.split(), strict=True)
}


class Bold(str):
    """This is the text of a cell that is set in bold, where the format can."""


class Footnotes:
    """This gives each distinct remark a letter."""

    def __init__(self) -> None:
        self._letters: dict[str, str] = {}

    def marked(self, text: str, remarks: Sequence[str]) -> str:
        """Return the text followed by the letters of its remarks."""
        for remark in remarks:
            rounds, place = divmod(len(self._letters), len(string.ascii_lowercase))
            self._letters.setdefault(remark, string.ascii_lowercase[place] * (rounds + 1))
        return f"{text} [{','.join(self._letters[remark] for remark in remarks)}]" if remarks else text

    def notes(self) -> list[str]:
        """Return each remark behind its letter."""
        return [f"[{letter}] {remark}" for remark, letter in self._letters.items()]


@dataclass(frozen=True)
class Block:
    """A block holds the lines of one panel."""

    title: str
    lines: list[list[str]]


@dataclass(frozen=True)
class TextTable:
    """A text table holds the finished cells and notes, and writes them in each format."""

    name: str
    title: str
    header: list[str]
    labels: int
    """This counts the leading columns, which hold names."""
    blocks: list[Block]
    notes: list[str]
    data: list[Entry]
    """This has one entry for each cell, with its numbers apart."""

    def files(self) -> dict[str, bytes]:
        """Return the Markdown, LaTeX and CSV files by name."""
        forms = {"md": self.markdown(), "tex": self.latex(), "csv": self.csv()}
        return {f"{self.name}.{suffix}": text.encode() for suffix, text in forms.items()}

    def plain(self) -> str:
        """Align the cells for a terminal."""
        lines = [self.header, *(line for block in self.blocks for line in block.lines)]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        aligned = [
            "  ".join(
                cell.ljust(width) if index < self.labels else cell.rjust(width)
                for index, (cell, width) in enumerate(zip(line, widths, strict=True))
            ).rstrip()
            for line in lines
        ]
        return "\n".join(map(printable, [*aligned, "", *self.notes]))

    def markdown(self) -> str:
        """Write the table as a Markdown page, with a section for each block."""
        rule = ["---"] * self.labels + ["---:"] * (len(self.header) - self.labels)
        parts = [f"# {_markdown(self.caption())}"]
        for block in self.blocks:
            lines = [list(map(_markdown, self.header)), rule, *(map(_markdown, line) for line in block.lines)]
            if block.title:
                parts.append(f"## {_markdown(block.title)}")
            parts.append("\n".join(f"| {' | '.join(line)} |" for line in lines))
        if self.notes:
            parts.append("\n".join(f"- {_markdown(note)}" for note in self.notes))
        return "\n\n".join(parts) + "\n"

    def latex(self) -> str:
        """Write the table as LaTeX floats, which need booktabs and, for letters such as ą, T1 fonts."""
        room = max(LINES_A_PAGE - len(" ".join(self.notes)) // LETTERS_A_LINE, 1)
        is_long = sum(len(block.lines) + bool(block.title) for block in self.blocks) > room
        pages = [
            [Block(block.title, block.lines[start : start + room])]
            for block in self.blocks
            for start in range(0, len(block.lines), room)
        ]
        groups = pages if is_long else [self.blocks]
        return "\n".join(self._float(blocks, first=index == 0) for index, blocks in enumerate(groups))

    def csv(self) -> str:
        """Write the entries as CSV, one cell of the table to a line."""
        header = list(dict.fromkeys(name for entry in self.data for name in entry))
        return csv_text([header, *([entry.get(name, "") for name in header] for entry in self.data)])

    def caption(self) -> str:
        """Return the title, behind the paper's number if the table has one."""
        numbered = re.fullmatch(r"(table|figure)(\d+)", self.name)
        return f"{numbered[1].title()} {numbered[2]}. {self.title}" if numbered else self.title

    def _float(self, blocks: list[Block], first: bool) -> str:
        width, title = len(self.header), _latex(self.title)
        caption = rf"{{{title}.}}\label{{tab:{self.name}}}" if first else f"{{{title} (continued).}}"
        lines = [
            r"\begin{table}[p]",
            rf"\caption{caption}",
            r"\centering\smallskip" + (r"\scriptsize" if width > 7 else r"\footnotesize"),
            r"\setlength{\tabcolsep}{4pt}",
            rf"\begin{{tabular}}{{{'l' * self.labels}{'r' * (width - self.labels)}}}",
            r"\toprule",
            _latex_line(self.header),
        ]
        for block in blocks:
            lines.append(r"\midrule")
            if block.title:
                lines.append(rf"\multicolumn{{{width}}}{{l}}{{\emph{{{_latex(block.title)}}}}} \\")
            lines += map(_latex_line, block.lines)
        lines += [r"\bottomrule", r"\end{tabular}", r"\par\smallskip\raggedright\scriptsize"]
        return "\n".join([*lines, *map(_latex, self.notes), r"\end{table}", ""])


def latex_document(names: Sequence[str]) -> str:
    """Write a document that sets the named tables, each under the paper's number where it has one."""
    lines = [r"\documentclass{article}", r"\usepackage[a4paper,landscape,margin=15mm]{geometry}"]
    lines += [r"\usepackage[T1]{fontenc}", r"\usepackage{booktabs}", r"\begin{document}"]
    for name in names:
        number = name.removeprefix("table") if name.startswith("table") else _latex(name)
        lines.append(rf"\renewcommand{{\thetable}}{{{number}}}\input{{{name}}}\clearpage")
    return "\n".join([*lines, r"\end{document}", ""])


def _markdown(text: str) -> str:
    """An underscore inside a word marks nothing, so RFF_G stays readable."""
    escaped = re.sub(r"[\\|*`<&]|\](?=\()|(?<!\w)_|_(?!\w)", r"\\\g<0>", printable(text))
    return f"**{escaped}**" if isinstance(text, Bold) else escaped


def _latex(text: str) -> str:
    escaped = "".join(map(_latex_character, unicodedata.normalize("NFC", printable(text))))
    escaped = re.sub(r"(?<![\w-])-(?=\d)", "$-$", escaped)
    return rf"\textbf{{{escaped}}}" if isinstance(text, Bold) else escaped


def _latex_character(mark: str) -> str:
    """pdfLaTeX stops at a character that it has no glyph for, so such a one is written as its code point."""
    if mark in _LATEX:
        return _LATEX[mark]
    if mark.isascii() or ("\u00a1" <= mark <= "\u017e" and mark not in "ĦħĸĿŀŉŦŧ") or mark in _PUNCTUATION:
        return mark
    return f"{{[}}U+{ord(mark):04X}{{]}}"


def _latex_line(cells: Sequence[str]) -> str:
    return " & ".join(map(_latex, cells)) + r" \\"
