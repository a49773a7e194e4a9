"""Makes a Python function a SERVE subject."""

import json
import sys
from typing import Callable


def serve(function: Callable[..., object]) -> None:
    for line in sys.stdin:
        print(json.dumps(function(*json.loads(line))), flush=True)
