_target_: tactic.parts.Tuebingen
number: 1  # to 102
