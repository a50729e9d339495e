import sys

from pan_app.cli import main

sys.exit(main())
