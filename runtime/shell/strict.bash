# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154  # rewrite.cpp inserts the other users of these variables.
# Loaded before each command of the default shell. It stops the shell at a failure that nothing
# handles, and tells tspec of it. Arguments: a folder that holds the FIFO, and the command's number.

__tspec=$1/$2. __tspec_fifo=$1/fifo __tspec_number=$2
# The shell whose status nobody else sees: the first one, or that of a substitution.
__tspec_top=$$ __tspec_within=0 __tspec_feeds=0 __tspec_in_job=0 __tspec_loading=0
__tspec_site=0 __tspec_marked=0 __tspec_count=0 __tspec_run=0 __tspec_opened=0
__tspec_raised='' __tspec_stages=(0) __tspec_jobs=()
# Arithmetic. A run of a site has a number of its own, with room for its stages. A command that was
# forked leaves a file of that name as its marker; the shell itself needs only a variable.
__tspec_enter='__tspec_run=BASHPID<<38|++__tspec_count<<6'
__tspec_marker='BASHPID==__tspec_run>>38?(__tspec_opened=__tspec_run,0):__tspec_run'

# Arguments: event, line, file, stages that never started, command. failures.cpp reads this.
__tspec_report() {
  local IFS=' ' role=inner file=${3-} command=${5-}
  ((__tspec_in_job == 0)) || role=job
  ((BASHPID != __tspec_top)) || role=top
  command=${command:0:200}
  builtin printf '%s\t' "$__tspec_number" "$1" "$role" "$__tspec_loading" "$__tspec_site" \
    "$__tspec_within" "${2-0}" "${file//[$'\t\n']/ }" "${__tspec_stages[*]}" "${4-}" \
    "${command//[$'\t\n']/ }"$'\036' 1<>"$__tspec_fifo" ||
    ((BASHPID != __tspec_top || BASHPID == $$)) || builtin kill -KILL $$
}

# Sets __tspec_status to that of the first stage that failed, and __tspec_unstarted.
__tspec_judge() {
  local stage status
  ((BASHPID == __tspec_run >> 38)) || __tspec_site=0 __tspec_marked=0
  __tspec_status=0 __tspec_unstarted=
  for stage in "${!__tspec_stages[@]}"; do
    status=${__tspec_stages[stage]}
    ((status != 141 || stage + 1 == ${#__tspec_stages[@]})) || continue
    ((__tspec_status)) || __tspec_status=$status
    if ((status && __tspec_marked >> stage & 1 && __tspec_opened != __tspec_run)); then
      [[ -e $__tspec$((__tspec_run + stage)) ]] || __tspec_unstarted+=" $stage"
    fi
  done
}

# The ERR trap. Arguments: status, line, the status of each stage.
__tspec_failed() {
  if [[ -z $__tspec_raised ]]; then
    local IFS=' '
    __tspec_stages=("${@:3}")
    # Not every command sets PIPESTATUS.
    [[ " ${*:3} " == *" $1 "* && $# -gt 3 ]] || __tspec_stages=("$1")
    __tspec_judge
  fi
  if ((__tspec_status == 0)); then
    builtin set +e
    return 0
  fi
  # Whether SIGPIPE is a failure depends on where this subshell stands, which its parent knows.
  if ((__tspec_status != 141 || BASHPID == __tspec_top && !__tspec_feeds)); then
    __tspec_report "${__tspec_raised:-failed}" "$2" "${BASH_SOURCE[1]-}" "$__tspec_unstarted" \
      "${__tspec_raised:+__tspec }$BASH_COMMAND"
  fi
  builtin enable exit
  builtin exit "$__tspec_status"
}

# Runs the trap, unless the caller is part of a condition. Arguments: event, site.
__tspec_raise() {
  __tspec_raised=$1 __tspec_site=$2
  ((0))
  __tspec_raised='' __tspec_site=0
}

__tspec_return() { return "$1"; }

# These three follow a site. Arguments: its number, and `$_`, which the call thereby keeps.
__tspec_check() {
  __tspec_status=$? __tspec_stages=("${PIPESTATUS[@]}")
  __tspec_conclude "$1"
}

__tspec_restore() {
  __tspec_status=$? __tspec_stages=(0)
  __tspec_set_trap
  __tspec_conclude "$1"
}

__tspec_negate() {
  __tspec_stages=($?)
  __tspec_judge
  local status=$__tspec_status
  if ((status == 0)); then
    __tspec_status=1
    __tspec_raise succeeded "$1"
  elif ((status == 126 || status == 127 || status > 129 && status < 160)) ||
    [[ -n $__tspec_unstarted ]]; then
    __tspec_raise failed "$1"
  fi
  __tspec_site=0 __tspec_marked=0
  return $((status == 0))
}

__tspec_conclude() {
  local status=$__tspec_status IFS=' '
  [[ " ${__tspec_stages[*]} " == *" $status "* ]] || __tspec_stages=("$status")
  __tspec_judge
  ((__tspec_status == 0)) || __tspec_raise failed "$1"
  __tspec_site=0 __tspec_marked=0
  return "$__tspec_status"
}

__tspec_exec() { __tspec_report exec; }

__tspec_started() {
  __tspec_in_job=$((__tspec_in_job - 1)) __tspec_jobs[$!]="$BASHPID $1"
}

# Judges the jobs that nobody has waited for by name. With `ended`, only those that are over.
__tspec_judge_jobs() {
  local pid job
  for pid in "${!__tspec_jobs[@]}"; do
    job=${__tspec_jobs[pid]}
    [[ $job == "$BASHPID "* ]] || continue
    if [[ $1 == ended ]] && builtin kill -0 "$pid" 2>&-; then continue; fi
    builtin wait "$pid" && __tspec_status=0 || __tspec_status=$?
    # A trapped signal has interrupted the wait.
    if builtin kill -0 "$pid" 2>&-; then return "$__tspec_status"; fi
    builtin unset '__tspec_jobs[pid]'
    # HUP, INT, KILL, PIPE and TERM are how jobs are stopped.
    case $__tspec_status in 0 | 129 | 130 | 137 | 141 | 143) continue ;; esac
    [[ $job != *' '*' '* ]] || ((__tspec_status > 128)) || continue
    job=${job#* } __tspec_stages=("$__tspec_status") __tspec_unstarted=
    __tspec_raise job "${job%% *}"
  done
}

# tspec adopts the jobs that are still running, and judges them. The status of one that ends just as
# the shell does reaches neither, so a job that fails at once is given time to.
__tspec_leave_jobs() {
  ((${#__tspec_jobs[@]})) || return 0
  local pid job
  __tspec_judge_jobs ended
  ((${#__tspec_jobs[@]})) || return 0
  builtin command -p sleep 0.02 || :
  __tspec_judge_jobs ended
  for pid in "${!__tspec_jobs[@]}"; do
    job=${__tspec_jobs[pid]}
    [[ $job == "$BASHPID "* && $job != *' '*' '* ]] || continue
    __tspec_site=${job#* } __tspec_stages=("$pid")
    __tspec_report running
  done
}

# Marks the jobs that these arguments of `kill` name, or with `forget` drops them.
__tspec_note_jobs() {
  local IFS=' ' pid
  for pid in "${!__tspec_jobs[@]}"; do
    [[ " ${*:2} " == *[\ -]"$pid "* || " ${*:2}" == *' %'* || " ${*:2} " == *' -n '* ]] || continue
    __tspec_jobs[pid]+=' signalled'
    [[ $1 != forget ]] || builtin unset '__tspec_jobs[pid]'
  done
}

wait() {
  if (($# == 0)); then __tspec_judge_jobs all; else __tspec_note_jobs forget "$@"; fi
  builtin wait "$@" || return
}

kill() {
  __tspec_note_jobs signal "$@"
  builtin kill "$@" || return
}

disown() {
  __tspec_jobs=()
  builtin disown "$@" || return
}

# A status that no `exit` or `exec` accounts for comes from an error of the shell's own.
__tspec_exit() {
  local __tspec_last=$?
  __tspec_leave_jobs
  __tspec_stages=("${1-$__tspec_last}")
  [[ ${1-0} == [0-9]* ]] || __tspec_stages=(255)
  __tspec_report exit
  builtin enable exit
  __tspec_return "$__tspec_last" && :
  builtin exit "$@"
}

# In POSIX mode, no function can take the name of a special built-in that is enabled.
if [[ -o posix ]]; then
  __tspec_posix=${POSIXLY_CORRECT@A}
  set +o posix
  enable -n exit
fi
exit() { __tspec_exit "$@"; }
eval "${__tspec_posix-}"

__tspec_set_trap() {
  builtin set -E
  builtin trap '__tspec_failed $? $LINENO "${PIPESTATUS[@]}"' ERR
}
set -o pipefail
__tspec_set_trap
