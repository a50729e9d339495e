import sys

from pan_style.commands.reproduce import main

if __name__ == "__main__":
    sys.exit(main())
