import sys

from pan_style.cli import main

sys.exit(main())
