"""Redraw the committed figures, in `results/report`, from the committed records. No job is run.

python scripts/plot_figures.py [NAME ...]
"""

import sys

from study import report

if __name__ == "__main__":
    sys.exit(report(sys.argv[1:] or ["figure2", "figure3", "shift_repair"]))
