# The real pyGAM: the same model as gam, far slower.
_target_: PyGam
