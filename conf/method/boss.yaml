_target_: tactic.parts.BOSS
penalty: 1.0
