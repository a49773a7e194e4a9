#!/bin/sh
# Fails if a call with the same folder as its argument overlaps with this one.
mkdir "$1" && sleep 0.2 && rmdir "$1"
