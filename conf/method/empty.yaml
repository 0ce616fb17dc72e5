_target_: EmptyGraph
