_target_: tactic.parts.LinearMechanism
weight: [1.0, 3.0]
noise_scale: [0.2, 2.0]
