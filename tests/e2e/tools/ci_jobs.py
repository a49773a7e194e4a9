#!/usr/bin/env python3
"""Reads an emitted CI file with a YAML parser, and prints its jobs as JSON: ci_jobs.py FILE"""

import json
import sys
from pathlib import Path

import yaml  # type: ignore[import]

document = yaml.safe_load(Path(sys.argv[1]).read_text(encoding="utf-8"))
merge = None
if "workflow" in document:
    jobs = [job | {"name": name, "command": job["script"][0], "shadow": job["allow_failure"]}
            for name, job in document.items() if name not in ("workflow", "include")]
    merge = jobs.pop()
else:
    jobs = document["include"]
print(json.dumps({"jobs": jobs, "merge": merge, "whole": document}))
