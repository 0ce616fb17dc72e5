"""Other people's methods, and controls. Each gets the data as given."""
