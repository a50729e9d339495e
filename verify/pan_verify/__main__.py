import sys

from pan_verify.cli import main

sys.exit(main())
