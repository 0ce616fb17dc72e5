_target_: tactic.data.shift.Swap
component: graph
train_on: {ER: SF, SF: ER}
