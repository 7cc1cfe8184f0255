"""`python -m symbolic` is `stepcheck`."""

from symbolic.cli.app import main

if __name__ == "__main__":
    main()
