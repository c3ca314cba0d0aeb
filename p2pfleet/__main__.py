"""`python -m p2pfleet`."""

from p2pfleet.cli.main import main

main()
