_target_: tactic.data.shift.Same
