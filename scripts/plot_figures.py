"""Redraw the committed figures, in `results/report`, from the committed records. No job is run.

python scripts/plot_figures.py [NAME ...]
"""

import sys

from make_tables import main

FIGURES = ["figure2", "figure3", "table6", "shift_repair", "plus_cases", "supplement_speed"]

if __name__ == "__main__":
    sys.exit(main(sys.argv[1:] or FIGURES))
