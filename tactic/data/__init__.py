"""The import paths that the first release gave to the authors of plug-ins. New code uses `tactic.parts`."""
