# The real pyGAM: the same model as gam, far slower.
_target_: tactic.parts.PyGam
