_target_: my_parts.PartialCorrelation
threshold: 0.2
