"""One module a workflow rule, run as `python -m seqcal.stages.NAME`."""

import gc
import sys

# A job's imports set off many collections, which find nothing. `command.run` turns them on again.
if any(word.startswith(f"{__name__}.") for word in sys.orig_argv):
    gc.disable()
