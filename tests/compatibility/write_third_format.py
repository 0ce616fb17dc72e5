"""Write the output folder in third_format/. Run it with a checkout of b8224af:

PYTHONPATH=CHECKOUT python tests/compatibility/write_third_format.py
"""

import os
from pathlib import Path

import pandas as pd

import tactic

if __name__ == "__main__":
    os.chdir(Path(__file__).parent)
    frame = pd.read_csv("second_release/table.csv")
    frame = frame.assign(total=frame.soil + frame.crop, copy=frame.crop)
    result = tactic.discover(
        frame,
        environment="plot",
        ordinal={"medal": ["bronze", "silver", "gold"]},
        knowledge="second_release/knowledge.yaml",
        bootstrap=2,
    )
    result.save("third_format/result")
