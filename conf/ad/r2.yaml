_target_: tactic.parts.R2
weight: 0.5  # the worth of a perfect fit, per row
