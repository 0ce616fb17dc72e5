name: fast
