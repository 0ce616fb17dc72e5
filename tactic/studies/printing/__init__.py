"""Tables and figures as a paper would print them."""
