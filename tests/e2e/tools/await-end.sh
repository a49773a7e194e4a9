#!/bin/sh
# Waits until the named file holds a pid, and then until that process has ended and been reaped.
until [ -s "$1" ]; do sleep 0.02; done
read -r pid <"$1"
while kill -0 "$pid" 2>/dev/null; do sleep 0.02; done
