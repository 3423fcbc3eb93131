#!/usr/bin/env bash
# Starts a one-node Slurm for tests, as the current user. It listens on loopback only, and keeps
# its settings, key, state and logs in DIR. It needs Debian's slurmctld, slurmd, slurm-client and
# munge, and leaves any Slurm of the system's alone.
#
# Usage: utils/start_slurm.sh DIR && export SLURM_CONF=DIR/slurm.conf
#        utils/start_slurm.sh --stop DIR
set -euo pipefail
stop=false
options=(stop)
. "$(dirname "$0")/parse_options.sh"
[[ $# -eq 1 ]] || fail "give one folder; see --help"
state=$(realpath --canonicalize-missing "$1")
export SLURM_CONF=$state/slurm.conf PATH=$PATH:/usr/sbin
mark="# Written by clairvoix's utils/start_slurm.sh."
daemons=(slurmd slurmctld munged)

# within_a_minute COMMAND...: tries it until it succeeds.
within_a_minute() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.2
  done
}

# A pid file may outlive its process, whose number then goes to another.
is_running() {
  [[ -s $state/$1.pid ]] && grep -qsF -- "$state/" "/proc/$(<"$state/$1.pid")/cmdline"
}
has_ended() { ! is_running "$1"; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }

stop_slurm() {
  if is_running slurmctld && is_running slurmd && is_running munged; then
    scancel --partition=main
    within_a_minute queue_is_empty || echo "warning: some jobs have not ended" >&2
  fi
  for daemon in "${daemons[@]}"; do
    if is_running "$daemon"; then
      kill "$(<"$state/$daemon.pid")"
      within_a_minute has_ended "$daemon" || fail "$daemon has not stopped"
    fi
  done
}

if [[ -n $(ls -A "$state" 2>/dev/null) ]] && ! grep -qsxF "$mark" "$SLURM_CONF"; then
  fail "$state holds other files; give a new or empty folder"
fi
if $stop; then
  stop_slurm
  exit 0
fi
[[ $state =~ ^[A-Za-z0-9_./-]{1,80}$ ]] || fail "Slurm needs a short path without spaces or symbols"
for daemon in "${daemons[@]}"; do
  command -v "$daemon" >/dev/null || fail "$daemon is not installed; see --help"
  has_ended "$daemon" || fail "Slurm already runs in $state"
done

mkdir -p "$state"/{controller,node}
read -r controller_port node_port < <(python3 -c 'import socket
sockets = [socket.create_server(("127.0.0.1", 0)) for _ in range(2)]
print(*(each.getsockname()[1] for each in sockets))')
cat >"$SLURM_CONF" <<END
$mark
ClusterName=clairvoix
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=$controller_port
SlurmdPort=$node_port
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$(id -un)
SlurmdUser=$(id -un)
AuthInfo=socket=$state/munge.socket
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd.log
MailProg=/bin/true
# Containers have no cgroups to give, so memory is polled.
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/linux
JobAcctGatherFrequency=1
JobAcctGatherParams=OverMemoryKill
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
DefMemPerCPU=1024
SchedulerParameters=batch_sched_delay=0,sched_interval=1
KillWait=5
ReturnToService=2
# One more place than there are cores, for a run.sh that waits for its own jobs.
SlurmdParameters=config_overrides
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 \\
  CPUs=$(($(getconf _NPROCESSORS_ONLN) + 1)) RealMemory=$(awk '/^MemTotal/ { print int($2 / 1024) }' /proc/meminfo)
PartitionName=main Nodes=node Default=YES
END

trap stop_slurm EXIT
(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
munged --force --key-file="$state/munge.key" --socket="$state/munge.socket" \
  --pid-file="$state/munged.pid" --log-file="$state/munged.log" --seed-file="$state/munged.seed"
slurmctld -c -f "$SLURM_CONF"
slurmd -c -N node -f "$SLURM_CONF"
within_a_minute node_is_idle || fail "Slurm has not started; its logs are in $state"
trap - EXIT
echo "Slurm is running. To use it: export SLURM_CONF=$SLURM_CONF"
