_target_: tactic.parts.Wasserstein
weight: 0.5  # the worth of a perfect fit, per row
