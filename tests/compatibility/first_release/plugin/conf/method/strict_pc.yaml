_target_: tactic.parts.PC
alpha: 0.01
