_target_: tactic.methods.baselines.pc.PC
alpha: 0.01
