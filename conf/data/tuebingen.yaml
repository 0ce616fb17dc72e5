_target_: Tuebingen
number: 1  # to 102
