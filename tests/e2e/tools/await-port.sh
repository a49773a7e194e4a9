#!/bin/sh
# Waits until something listens on this port. The test's TIMEOUT bounds the wait.
until [ -n "$(ss --no-header --listening --tcp sport = "$1")" ]; do sleep 0.02; done
