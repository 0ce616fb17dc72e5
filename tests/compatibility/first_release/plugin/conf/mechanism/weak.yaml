_target_: tactic.parts.LinearMechanism
weight: [0.5, 1.0]
