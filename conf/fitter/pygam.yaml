# The real pyGAM: the same model as gam, far slower.
_target_: tactic.fitting.real_pygam.PyGam
