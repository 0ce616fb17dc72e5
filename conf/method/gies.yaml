_target_: tactic.parts.GIES
penalty: 0.5
