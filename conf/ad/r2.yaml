_target_: R2
weight: 0.5  # the worth of a perfect fit, per row
