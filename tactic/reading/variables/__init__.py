"""From named columns to variables: numbers, categories and grades."""
