"""`python -m hea_design` is the `hea-design` command."""

from hea_design.cli.app import main

main()
