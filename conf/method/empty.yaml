_target_: tactic.parts.EmptyGraph
