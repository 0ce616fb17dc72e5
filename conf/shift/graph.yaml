_target_: tactic.parts.Swap
component: graph
train_on: {ER: SF, SF: ER}
