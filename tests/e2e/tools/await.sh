#!/bin/sh
# Waits until every named file exists. The test's TIMEOUT bounds the wait.
for path; do
  until [ -e "$path" ]; do sleep 0.02; done
done
