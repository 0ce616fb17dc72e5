_target_: tactic.parts.GES
penalty: 0.5
