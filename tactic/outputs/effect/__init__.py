"""The sentences, figures, page and folder of one total effect."""
