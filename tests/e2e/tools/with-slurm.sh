#!/bin/sh
# Runs a script beside a Slurm of its own: one node with four CPUs, in namespaces that end with it.
# Needs root. with-slurm.sh SCRIPT
set -eu
if [ $$ != 1 ]; then
  exec unshare --net --pid --uts --fork --mount-proc --kill-child "$0" "$@"
fi

PATH=$PATH:/usr/sbin:/sbin
hostname localhost
ip link set lo up
# Without a second address, Slurm cannot resolve 127.0.0.1.
ip address add 127.0.0.2/8 dev lo

home=$(mktemp -d)
mkdir "$home/state" "$home/spool"
head -c 128 /dev/urandom >"$home/key"
munged --foreground --force --key-file "$home/key" --socket "$home/munge" \
  --pid-file "$home/munge.pid" --seed-file "$home/seed" 2>"$home/munge.log" &

export SLURM_CONF="$home/slurm.conf"
cat >"$SLURM_CONF" <<END
ClusterName=tests
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$home/munge
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1,sched_min_interval=0
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmdParameters=config_overrides
KillWait=5
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4
PartitionName=main Nodes=localhost Default=YES
PartitionName=closed Nodes=localhost State=DOWN
PartitionName=short Nodes=localhost MaxTime=1
END

await() {
  timeout 30 sh -c "until $1; do sleep 0.05; done" || { tail "$home"/*.log; exit 1; }
}
await "[ -S '$home/munge' ]"
slurmctld -D 2>"$home/slurmctld.log" &
await 'ss -ltn | grep -q :6817'
slurmd -D 2>"$home/slurmd.log" &
await 'sinfo --noheader --partition main --format %T | grep -qx idle'

sh -c "$1"
