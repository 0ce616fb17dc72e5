name: thorough
