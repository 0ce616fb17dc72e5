"""The sentences, figure, page and folder of the check of a user's graph."""
