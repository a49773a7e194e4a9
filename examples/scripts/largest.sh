#!/bin/sh
# Lists the ten largest entries of a folder.
du -sk "${1:-.}"/* | sort -rn | head -n 10
