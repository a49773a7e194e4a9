#!/bin/sh
# Runs a command without root, in a copy of this folder, and fails if tspec leaves a folder there.
set -eu
[ "$(id -u)" = 0 ] || exec "$@"

# Another user may be unable to reach this folder, or the binary.
copy=$(mktemp -d -p /tmp)
trap 'rm -rf "$copy"' EXIT
trap 'exit 143' TERM
cp -R . "$(command -v tspec)" "$copy"
chown -R 65534:65534 "$copy"
cd "$copy"
status=0
PATH=$copy:/usr/bin:/bin HOME=$copy TMPDIR=$copy \
  setpriv --reuid=65534 --regid=65534 --clear-groups "$@" || status=$?
if ls -d tspec-?????? >&2 2>/dev/null; then exit 99; fi
exit "$status"
