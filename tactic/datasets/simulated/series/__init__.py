"""The suite of series, which shares no code with the simulator of pretraining."""
