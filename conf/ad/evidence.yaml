# The marginal likelihood that TACTIC+ searches on. It does not depend on the fitter.
_target_: tactic.parts.Evidence
