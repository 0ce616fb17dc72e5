_target_: Swap
component: graph
train_on: {ER: SF, SF: ER}
