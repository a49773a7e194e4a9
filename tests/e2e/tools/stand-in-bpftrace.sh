#!/bin/sh
# Behaves as much like bpftrace as the modules can tell. Its -e program is a shell script.
if [ "$1" = --info ]; then
  printf '  btf: yes\n  Loop support: yes\n  iter:task: no\n  iter:task_file: yes\n'
  printf '  libdw (DWARF support): yes\n  send_signal: no\n' >&2
  exit 0
fi
options=
while [ "$1" != -e ]; do
  options="$options $1"
  shift
done
echo 'Attaching 1 probe...'
[ "${__BPFTRACE_NOTIFY_PROBES_ATTACHED:-}" != 1 ] || echo __BPFTRACE_NOTIFY_PROBES_ATTACHED
eval "$2"
