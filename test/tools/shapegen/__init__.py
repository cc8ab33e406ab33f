"""The shapes that bigir.py prints. Importing a file of them adds them to module.SHAPES."""
