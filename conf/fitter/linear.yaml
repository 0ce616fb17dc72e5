_target_: tactic.parts.LinearFitter
