"""Pack the finished records of a store into one file, so that the repository stays small.

python scripts/pack_results.py [STORE]
"""

import sys
from pathlib import Path

from make_tables import RESULTS

from tactic.harness.store import Store

if __name__ == "__main__":
    print(f"{Store(Path(sys.argv[1]) if sys.argv[1:] else RESULTS).pack()} records are packed")
