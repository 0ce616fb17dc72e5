"""Rebuild the committed tables, in `results/report`, from the committed records. No job is run.

python scripts/make_tables.py [NAME ...]
"""

import sys

from study import report

if __name__ == "__main__":
    numbered = [f"table{number}" for number in range(1, 12)]
    readings = ["readings", "readings_training", "readings_avici"]
    sys.exit(report(sys.argv[1:] or [*numbered, "claims", "ablations", *readings]))
