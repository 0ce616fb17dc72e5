_target_: tactic.parts.Same
