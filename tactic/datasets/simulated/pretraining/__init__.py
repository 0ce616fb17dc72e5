"""The one simulator that TACTIC+ is pretrained on. `distribution.yaml` says what it draws, and how often."""
