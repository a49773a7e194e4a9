#!/bin/sh
# Waits until every named file exists or, after --gone, until none does.
# The test's TIMEOUT bounds the wait.
if [ "$1" = --gone ]; then
  shift
  for path; do
    while [ -e "$path" ]; do sleep 0.02; done
  done
else
  for path; do
    until [ -e "$path" ]; do sleep 0.02; done
  done
fi
