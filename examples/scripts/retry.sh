#!/bin/sh
# Runs a command until it succeeds, at most three times.
for attempt in 1 2 3; do
  "$@" && exit 0
  echo "attempt $attempt failed" >&2
done
exit 1
