# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154  # the Rewriter inserts the other users of these variables.
# Loaded before each command of the default shell. It stops the shell at a failure that nothing
# handles, and tells tspec of it. Arguments: a folder that holds the FIFO, and the command's number.
# Even local names have the prefix, since the command may make any other read-only. The functions
# that it calls begin by leaving `set -x`.

__tspec=$1/$2. __tspec_fifo=$1/fifo __tspec_number=$2
# Those that change are arrays, which `set -a` cannot export.
declare -ga __tspec_{top,within,feeds,in_job,loading,site,marked,count,run,opened,negating}=0 \
  __tspec_{evaluating,was_loaded,was_crash,substitutes_in,is_lenient,last_job,unwinding,job_run}=0 \
  __tspec_{negations,exits,copies,asserted_at}=0 __tspec_{raised,status,unstarted,eval_was_empty,hidden,code} \
  __tspec_{jobs,job_runs,markers,stage_files,loaded_jobs}='()'
# The shell whose status nobody else sees: the first one, or that of a substitution.
__tspec_top=$$ __tspec_raised='' __tspec_code='' __tspec_stages=(0)
# Takes the stderr that the test must not see. bash may report a crashed job at any moment, so once
# code is loaded this is a file that tspec reads.
__tspec_hidden=/dev/null
# Arithmetic. A run of a site has a number of its own, with room for its stages. A command that was
# forked leaves a file of that name as its marker; the shell itself needs only a variable.
__tspec_enter='__tspec_run=BASHPID<<38|++__tspec_count<<6'
__tspec_marker='BASHPID==__tspec_run>>38?(__tspec_opened=__tspec_run,0):__tspec_run'

# Sets __tspec_is_early to whether other commands were to follow this one.
__tspec_find_if_early() {
  local __tspec_frame __tspec_flags=$((__tspec_in_job << 16))
  __tspec_is_early=${__tspec_early[__tspec_flags]-0}
  for __tspec_frame in "${!FUNCNAME[@]}"; do
    [[ ${BASH_SOURCE[__tspec_frame]} != "${__tspec%/*}/"*.bash && ${FUNCNAME[__tspec_frame]} != source &&
      (! -v __tspec_rewritten || $__tspec_rewritten == *" ${FUNCNAME[__tspec_frame]} "*) ]] || continue
    [[ ${__tspec_early[__tspec_flags + ${#BASH_LINENO[@]} - __tspec_frame]-} != 1 ]] || __tspec_is_early=1
  done
  # Computed code is not parsed. If it may hold several commands, it must end in this one.
  local __tspec_several=$'(;|&&|\n)[[:space:]]*[^[:space:])]' __tspec_own=${1//[[:space:];)]/}
  [[ $__tspec_code =~ $__tspec_several ]] || return 0
  local __tspec_all=${__tspec_code//[[:space:];)]/}
  [[ $__tspec_all == "${__tspec_all%%"$__tspec_own"*}$__tspec_own" ]] || __tspec_is_early=1
}

__tspec_keep_code() {
  { __tspec_status=$?; local IFS=' ' -; builtin set +x; } 2>>"$__tspec_hidden"
  [[ ${1-} != -- ]] || shift
  __tspec_code=" $*"
}

# Arguments: event, line, file, stages that never started, command. failures.cpp reads this.
__tspec_report() {
  local __tspec_role=inner __tspec_file=${3-} __tspec_command=${5-} __tspec_statuses
  local __tspec_is_early
  __tspec_find_if_early "$__tspec_command"
  if [[ $1 == failed || $1 == succeeded ]] && ((__tspec_is_early && __tspec_in_job)); then
    : >>"$__tspec${__tspec_job_run[__tspec_in_job]-}.early"
  fi
  ((__tspec_in_job == 0)) || __tspec_role=job
  ((BASHPID != __tspec_top)) || __tspec_role=top
  [[ $1 == "${__tspec_demand-words}" ]] || __tspec_command=${__tspec_command:0:200}
  builtin printf -v __tspec_statuses '%s ' "${__tspec_stages[@]}"
  builtin printf '%s\t' "$__tspec_number" "$1" "$__tspec_role" "$__tspec_loading$((${#__tspec_code} > 0))$__tspec_is_early" \
    "$__tspec_site" "$__tspec_within" "${2-0}" "${__tspec_file//[$'\t\n']/ }" \
    "$__tspec_statuses" "${4-}" "${__tspec_command//[$'\t\n']/ }"$'\036' 1<>"$__tspec_fifo" ||
    ((BASHPID != __tspec_top || BASHPID == $$)) || builtin kill -KILL $$
}

# Sets __tspec_status to that of the first stage that failed, and __tspec_unstarted. The argument
# is the status of the whole, since not every command sets PIPESTATUS.
__tspec_judge() {
  local __tspec_i __tspec_each
  ((__tspec_copies == 0 || (__tspec_copies ^ BASHPID << 38) >> ${#__tspec_stages[@]} != 1)) || __tspec_drop_copies
  builtin printf -v __tspec_each ' %s ' "${__tspec_stages[@]}"
  [[ $__tspec_each == *" $1 "* ]] || __tspec_stages=("$1")
  ((BASHPID == __tspec_run >> 38)) || __tspec_site=0 __tspec_marked=0
  __tspec_status=0 __tspec_unstarted=
  for __tspec_i in "${!__tspec_stages[@]}"; do
    __tspec_each=${__tspec_stages[__tspec_i]}
    ((__tspec_each != 141 || __tspec_i + 1 == ${#__tspec_stages[@]})) || continue
    ((__tspec_status)) || __tspec_status=$__tspec_each
    if ((__tspec_each && __tspec_marked >> __tspec_i & 1 && __tspec_opened != __tspec_run)); then
      [[ -e $__tspec$((__tspec_run + __tspec_i)) ]] || __tspec_unstarted+=" $__tspec_i"
    fi
  done
  ((__tspec_status == 0)) || [[ ! -s ${__tspec}error-files ]] || __tspec_collect_errors
}

# Gives missing_files.cpp the tokens of a command. Arguments: the text, and the positional parameters.
__tspec_report_words() {
  local __tspec_discards=''
  [[ ! /dev/fd/2 -ef /dev/null && ! /dev/fd/2 -ef $__tspec$__tspec_number.errors && ! /dev/fd/2 -ef ${__tspec}exec.errors ]] ||
    __tspec_discards=$'\037=2>\037+/dev/null'
  (
    builtin set +u
    builtin trap - DEBUG RETURN
    builtin . "${__tspec%/*}/words.bash"
    __tspec_expand_words "$@"
    __tspec_tokens+=$__tspec_discards
    __tspec_report "${__tspec_demand-words}" 0 '' '' "${__tspec_tokens:${#__tspec_tokens} > 900 ? -900 : 0}"
  ) 2>/dev/null
}

# The same after a failure that may be the one that a missing file causes.
__tspec_look_for_files() {
  # jq has statuses up to 5.
  ((__tspec_status == 0 || __tspec_status > (0${__tspec_demand+1} ? 5 : 2) || ${#1} == 0 || ${#1} > 4000)) ||
    __tspec_report_words "$@" || :
}

# The ERR trap. Arguments: status, line, the number of stages, the status of each, and "$@".
__tspec_failed() {
  { local -; builtin set +x; } 2>>"$__tspec_hidden"
  ((__tspec_negating == 0 && __tspec_unwinding != BASHPID)) || return 0
  ((__tspec_substitutes_in == 0 || __tspec_substitutes_in == BASHPID)) || return 0
  ((!__tspec_is_lenient || !__tspec_was_loaded)) || return 0
  if [[ -z $__tspec_raised ]]; then
    __tspec_stages=("${@:4:$3}")
    __tspec_judge "$1"
  fi
  ((__tspec_status)) || return 0
  if [[ -z $__tspec_raised ]]; then
    __tspec_look_for_files "${__tspec_calls[__tspec_site]-}" "${@:4+$3}"
    __tspec_look_for_files "$BASH_COMMAND" "${@:4+$3}"
    __tspec_look_for_files "$__tspec_code" "${@:4+$3}"
  fi
  # Whether SIGPIPE is a failure depends on where this subshell stands, which its parent knows.
  if ((__tspec_status != 141 || BASHPID == __tspec_top && !__tspec_feeds)); then
    __tspec_report "${__tspec_raised:-failed}" "$2" "${BASH_SOURCE[1]-}" "$__tspec_unstarted" \
      "${__tspec_raised:+__tspec }$BASH_COMMAND"
  fi
  __tspec_stop "$__tspec_status"
}

__tspec_stop() {
  __tspec_report_ended_jobs
  builtin enable exit
  builtin exit "$1"
}

# Runs the trap, unless the caller is part of a condition. Arguments: event, site.
__tspec_raise() {
  __tspec_raised=$1 __tspec_site=$2
  ((0))
  __tspec_raised='' __tspec_site=0
}

__tspec_return() { return "$1"; }

# Keeps the status of the latest try of a retry loop, which ends with it.
__tspec_tried() {
  { __tspec_try[0]=$?; } 2>>"$__tspec_hidden"
  return "${__tspec_try[0]}"
}

# For a substitution in a condition, whose status the condition never gets.
__tspec_substitution_died() {
  { __tspec_stages=("$?"); local -; builtin set +x; } 2>>"$__tspec_hidden"
  __tspec_report crashed
}

# These follow a site. Arguments: its number, "$@" if it is in __tspec_calls, and `$_`, which the
# call thereby keeps.
__tspec_check() {
  { __tspec_status=$? __tspec_stages=("${PIPESTATUS[@]}"); local -; builtin set +x; } 2>>"$__tspec_hidden"
  __tspec_conclude "$1"
}

__tspec_check_negated_stage() {
  { __tspec_status=$? __tspec_stages=("${PIPESTATUS[@]}"); local -; builtin set +x; } 2>>"$__tspec_hidden"
  __tspec_conclude "$1"
  ((__tspec_status)) || IFS=' ' builtin read -r '__tspec_stages[-1]' <"${__tspec}negated"
  return "$__tspec_status"
}

# A first argument is a MustStart.
__tspec_check_start() {
  { __tspec_status=$? __tspec_stages=("${PIPESTATUS[@]}"); local __tspec_event='' -; builtin set +x; } 2>>"$__tspec_hidden"
  # A file that it has loaded may have changed the trap.
  case ${__tspec_calls[$2]-} in '. '* | 'source '*) __tspec_set_trap ;; esac
  (($1 != 2 || __tspec_early[__tspec_in_job << 16])) || __tspec_event=returned
  ((__tspec_exits == 0)) || __tspec_event=exited
  ((__tspec_negations == 0)) || __tspec_event=negated
  __tspec_exits=$((__tspec_exits - ($1 == 3)))
  if [[ $__tspec_status != 0 && -n $__tspec_event ]]; then
    __tspec_judge "$__tspec_status"
    __tspec_site=$2
    [[ $__tspec_event == returned ]] || __tspec_report ended
    __tspec_report "$__tspec_event" 0 '' "$__tspec_unstarted"
    __tspec_demand=$__tspec_event __tspec_look_for_files "${__tspec_calls[$2]-}" "${@:3:$#-3}"
  fi
  __tspec_conclude "$2"
}

__tspec_restore() {
  { __tspec_status=$? __tspec_stages=(0); __tspec_set_trap; local -; builtin set +x; } 2>>"$__tspec_hidden"
  __tspec_conclude "$1"
}

# In `if prog | grep x`, a match says yes and a failed stage says no. Neither can be trusted.
__tspec_search() {
  { __tspec_status=$? __tspec_stages=("${PIPESTATUS[@]}"); local -; builtin set +x; } 2>>"$__tspec_hidden"
  __tspec_judge "$__tspec_status"
  if ((__tspec_status && __tspec_stages[-1] == 0)); then
    __tspec_site=$1
    __tspec_report undecided
    __tspec_stop "$__tspec_status"
  fi
  __tspec_conclude "$1"
}

# For `! a | b || exit`, where the trap is off. As without the handler, `a` must succeed.
__tspec_check_assertion() {
  { __tspec_stages=("${PIPESTATUS[@]}"); local __tspec_last -; builtin set +x; } 2>>"$__tspec_hidden"
  __tspec_last=${__tspec_stages[-1]} __tspec_stages[-1]=0
  __tspec_judge 0
  if ((__tspec_status)); then
    __tspec_site=$1
    __tspec_report failed
    __tspec_stop "$__tspec_status"
  fi
  __tspec_status=$((__tspec_status ? __tspec_status : __tspec_last)) __tspec_stages[-1]=$__tspec_last
  __tspec_conclude "$1"
}

# Four first arguments say whether the site has counted itself in __tspec_negating, whether its
# program says no with 1 alone, whether it is a stage whose real status is wanted, and whether it
# stands before `|| exit`.
__tspec_negate() {
  { __tspec_stages=("$?"); local -; builtin set +x; } 2>>"$__tspec_hidden"
  local __tspec_result=${__tspec_stages[0]} __tspec_compares=$2 __tspec_is_error=$(($2 && __tspec_stages[0] > 1))
  local __tspec_asserts=$(($4 || __tspec_asserted_at == ${#BASH_LINENO[@]}))
  __tspec_negating=$((__tspec_negating - $1)) __tspec_negations=$((__tspec_negations - 1))
  (($3 == 0)) || builtin echo "$__tspec_result" >|"${__tspec}negated"
  shift 4
  __tspec_judge "$__tspec_result"
  if ((__tspec_result == 0)); then
    __tspec_status=1
    __tspec_raise succeeded "$1"
  # 124 to 127 are from `timeout`, and from a program that could not start.
  elif ((__tspec_result >> 2 == 31 || __tspec_result > 129 && __tspec_result < 160)) ||
    [[ -n $__tspec_unstarted || $__tspec_is_error == 1 ]]; then
    __tspec_raise failed "$1"
    # There the trap is off, so the handler is to run.
    ((__tspec_asserts == 0)) || __tspec_result=0
  else
    ((__tspec_compares)) || __tspec_report refuted
    __tspec_demand=negated __tspec_look_for_files "${__tspec_calls[$1]-}" "${@:2:$#-2}"
  fi
  __tspec_site=0 __tspec_marked=0
  return "$((__tspec_result == 0))"
}

__tspec_end_assertion() {
  { __tspec_status=$? __tspec_asserted_at=0; local -; builtin set +x; } 2>>"$__tspec_hidden"
  return "$__tspec_status"
}

__tspec_conclude() {
  __tspec_judge "$__tspec_status"
  ((__tspec_status == 0)) || __tspec_raise failed "$1"
  __tspec_site=0 __tspec_marked=0 __tspec_copies=0
  return "$__tspec_status"
}

# Arguments: those of __tspec_report_words.
__tspec_exec() {
  { local -; builtin set +x; } 2>>"$__tspec_hidden"
  [[ -z $1 ]] || __tspec_report_words "$@" || :
  __tspec_leave_jobs
  __tspec_report exec
}

__tspec_evaluated() {
  { __tspec_status=$? __tspec_stages=(0); __tspec_set_trap; local -; builtin set +x; } 2>>"$__tspec_hidden"
  __tspec_evaluating[${#BASH_LINENO[@]} - 1]=$((__tspec_evaluating[${#BASH_LINENO[@]} - 1] - 1)) __tspec_code=''
  __tspec_conclude "$1"
}

# Ends the text of such an `eval`, so that the DEBUG trap sees its last command.
__tspec_end_of_eval() { return "$((__tspec_eval_was_empty || $? == 141 && PIPESTATUS[-1] == 0 ? 0 : $?))"; }

# Code that is loaded or computed is not rewritten, so the ERR trap misses a crash in its conditions
# and jobs. These traps see it. The argument lists the rewritten functions between blanks.
__tspec_watch_loaded_code() {
  __tspec_rewritten=$1 __tspec_previous=(0 '' '' '') __tspec_hidden=${__tspec}hidden
  builtin set -T
  builtin trap '{ __tspec_after_command "$LINENO" "${PIPESTATUS[@]}" "$_"; } 2>>"$__tspec_hidden"' DEBUG RETURN
}

__tspec_after_command() {
  local __tspec_stages=("${@:2:$#-2}")
  case ${__tspec_stages[*]} in
    *13[2-69]* | *159*) # ILL, TRAP, ABRT, BUS, FPE, SEGV and SYS
      ((__tspec_was_crash || !__tspec_was_loaded)) || __tspec_report crashed "${__tspec_previous[@]}"
      __tspec_was_crash=1 ;;
    *) __tspec_was_crash=0 ;;
  esac
  [[ ${BASH_SOURCE[1]-} != "${__tspec%/*}/"*.bash ]] || return 0
  [[ ! -v __tspec_coverage_log ]] || __tspec_cover "$1" "${BASH_SOURCE[1]-}" "${FUNCNAME[1]-}"
  ((__tspec_was_loaded && ${!:-0} != __tspec_last_job)) && __tspec_loaded_jobs[$!]=$BASHPID
  [[ $__tspec_was_loaded${__tspec_previous[3]} != 1trap*ERR* ]] || __tspec_set_trap
  [[ $BASH_COMMAND != __tspec_end_of_eval ]] || __tspec_eval_was_empty=0
  [[ $BASH_COMMAND${__tspec_previous[3]} != __tspec_end_of_evaleval* ]] || __tspec_eval_was_empty=1
  __tspec_last_job=${!:-0} __tspec_previous=("$1" "${BASH_SOURCE[1]-}" '' "$BASH_COMMAND")
  case ${BASH_SOURCE[1]-} in
    '' | "${__tspec%/*}"/*) __tspec_was_loaded=0 ;;
    environment | main)
      __tspec_was_loaded=1
      [[ $__tspec_rewritten != *" ${FUNCNAME[1]} "* ]] || __tspec_was_loaded=0 ;;
    *) __tspec_was_loaded=1 ;;
  esac
  # Each depth of calls counts its evals. One that was left by `return` is over.
  __tspec_evaluating[${#BASH_LINENO[@]}]=0
  ((${__tspec_evaluating[${#BASH_LINENO[@]} - 1]-0} <= 0)) || __tspec_was_loaded=1
  # As under `set -e`, loaded code may turn that off, and its substitutions go on after a failure.
  ((__tspec_substitutes_in != BASHPID)) || __tspec_substitutes_in=0
  case $__tspec_was_loaded$BASH_COMMAND in
    ?eval*__tspec_end_of_eval*) ;;
    1*[\$\<]\(* | 1*\`*) ((__tspec_substitutes_in)) || __tspec_substitutes_in=$BASHPID ;;
    '1set +'*e*) __tspec_is_lenient=1 ;;
    '1set -'*e*) __tspec_is_lenient=0 ;;
    # Under -T, the functions that it calls would set off a function's RETURN trap.
    ?trap*RETURN*) builtin set +T ;;
  esac
}

# A helper that a SOURCE file loads is not rewritten, so a `! command` in its middle checks nothing.
__tspec_refuse_lost_negations() {
  local __tspec_name __tspec_pattern=$'\n *(! [^\n&|]*(\\| [^\n&|]*)*);\n *([^ ;]+)'
  for __tspec_name in $(builtin compgen -A function -X '__tspec_*'); do
    [[ $__tspec_rewritten != *" $__tspec_name "* && $(builtin declare -f "$__tspec_name") =~ $__tspec_pattern ]] || continue
    [[ " fi done else elif " != *" ${BASH_REMATCH[3]%%$'\n'*} "* ]] || continue
    builtin echo "\`${BASH_REMATCH[1]}\` in $__tspec_name can never fail; load its file with a SOURCE of its own" >&2
    return 1
  done
}

# Of the jobs of loaded code, only a crash counts. With `ended`, does not wait for those that run.
__tspec_judge_loaded_jobs() {
  local __tspec_pid __tspec_stages
  for __tspec_pid in "${!__tspec_loaded_jobs[@]}"; do
    ((__tspec_loaded_jobs[__tspec_pid] == BASHPID)) || continue
    # To wait for one stage is to wait for the whole pipeline.
    [[ $1 != ended || $(builtin jobs -lr) != *" $__tspec_pid "* ]] || continue
    # It may end at any moment, and then be missing from the list.
    if [[ $1 == ended || $(builtin jobs -l) != *" $__tspec_pid "* ]]; then
      if builtin kill -0 "$__tspec_pid" 2>/dev/null; then continue; fi
    fi
    builtin wait "$__tspec_pid" 2>>"$__tspec_hidden" || __tspec_stages=("$?")
    [[ ${__tspec_stages-} != 13[2-69] ]] || __tspec_report crashed
  done
  # A pipeline may have ended since it was passed over.
  # shellcheck disable=SC2005  # Listed in the shell itself, a job that has ended is forgotten.
  ((${#__tspec_loaded_jobs[@]} == 0)) || builtin echo "$(builtin jobs -l)" >>"$__tspec_hidden"
}

# The ERR trap does not run inside an EXIT trap that it has set off.
__tspec_trapped() {
  { __tspec_status=$? __tspec_stages=("${PIPESTATUS[@]}"); local -; builtin set +x; } 2>>"$__tspec_hidden"
  ((__tspec_status == 0)) || __tspec_report ended
}

# A job is its shell, its site, and whether it is a pipeline. `!` is appended once it is signalled.
# A third argument counts the markers that its redirections leave; those of __tspec_report_words may
# follow, and then `$_`.
__tspec_started() {
  { local -; builtin set +x; } 2>>"$__tspec_hidden"
  (($# == 4)) || __tspec_report_words "${@:4:$#-4}" || :
  __tspec_in_job=$((__tspec_in_job - 1)) __tspec_jobs[$!]="$BASHPID $1 $2"
  __tspec_job_runs[$!]=$((BASHPID << 38 | __tspec_count << 6)) __tspec_markers[$!]="$3 $1"
  (($2 == 0)) || __tspec_stage_files[$!]=$__tspec${__tspec_job_runs[$!]}
}

# Once a pipeline in the background has ended, bash keeps only its last stage's status. So each
# other stage is the job of a subshell, which passes signals on and notes a failure in a file.
__tspec_begin_stage() {
  { local __tspec_signal -; builtin set +x; } 2>>"$__tspec_hidden"
  __tspec_earlier_job=${!:-0} __tspec_signals=()
  for __tspec_signal in HUP TERM USR1 USR2; do
    # shellcheck disable=SC2064  # The name is meant to be expanded now.
    builtin trap "__tspec_pass_on $__tspec_signal" "$__tspec_signal"
  done
  : >"$__tspec.stage$BASHPID"
}

__tspec_pass_on() {
  ((${!:-0} != __tspec_earlier_job)) || builtin exit 143
  __tspec_signals+=("$1")
  builtin kill "-$1" $! 2>/dev/null || :
}

__tspec_await_stage() {
  { local __tspec_status=0 __tspec_seen=-1 -; builtin set +x; } 2>>"$__tspec_hidden"
  builtin exec <&- >&-
  until ((__tspec_seen == ${#__tspec_signals[@]})); do
    __tspec_seen=${#__tspec_signals[@]} __tspec_status=0
    builtin wait $! || __tspec_status=$?
  done
  __tspec_stages=("$__tspec_status")
  __tspec_site=$1
  [[ $__tspec_status != 13[2-69] ]] || __tspec_report ended
  if [[ ${__tspec_signals[*]} != *TERM* && " 0 129 130 141 143 " != *" $__tspec_status "* ]]; then
    builtin echo "$__tspec_status" >>"$__tspec$__tspec_run"
    [[ ! -e $__tspec$__tspec_run.left ]] || __tspec_report unwatched
  fi
  builtin exit "$__tspec_status"
}

# KILL cannot be passed on. Arguments: those of `kill`.
__tspec_kill_stages() {
  local __tspec_pid __tspec_child __tspec_words=("$@")
  for __tspec_pid; do
    [[ $__tspec_pid == %* ]] || continue
    IFS=$' \n' builtin read -rd '' -a __tspec_child <<<"$(builtin jobs -l "$__tspec_pid" || :)" || :
    __tspec_words+=("${__tspec_child[@]}")
  done
  for __tspec_pid in "${__tspec_words[@]}"; do
    [[ -e $__tspec.stage$__tspec_pid ]] || continue
    builtin kill -STOP "$__tspec_pid" 2>/dev/null || continue
    IFS=' ' builtin read -r __tspec_child <"/proc/$__tspec_pid/task/$__tspec_pid/children" || :
    builtin kill -KILL "$__tspec_child" 2>/dev/null || :
  done
}

# Sets __tspec_status if it is 0 and an earlier stage of this job has failed. Passes on that the job
# has failed early, and reports a redirection that it could not open.
__tspec_read_stages() {
  [[ $1 != *[!0-9]* ]] || return 0
  [[ $__tspec_status != 0 || ! -s ${__tspec_stage_files[$1]-} ]] ||
    builtin read -r __tspec_status <"${__tspec_stage_files[$1]}"
  [[ $__tspec_status == 0 || ! -e $__tspec${__tspec_job_runs[$1]-}.early ]] || __tspec_early[__tspec_in_job << 16]=1
  local __tspec_i=${__tspec_markers[$1]-0 0} __tspec_stages=(1)
  local __tspec_site=${__tspec_i#* }
  for ((__tspec_i = ${__tspec_i% *}; __tspec_status == 1 && __tspec_i > 0; __tspec_i--)); do
    [[ -e $__tspec$((__tspec_job_runs[$1] + __tspec_i)) ]] || __tspec_report failed 0 '' 0
  done
}

# Sets __tspec_status to a job's, and __tspec_site. Fails unless that job of this shell is over.
# With `ended`, does not wait for that.
__tspec_reap() {
  local __tspec_job=${__tspec_jobs[$1]}
  [[ $__tspec_job == "$BASHPID "* ]] || return 1
  __tspec_job=${__tspec_job#* }
  __tspec_site=${__tspec_job%% *} __tspec_status=0
  if [[ $2 == ended ]] && builtin kill -0 "$1" 2>/dev/null; then
    [[ -s ${__tspec_stage_files[$1]-} ]] || return 1
  else
    builtin wait "$1" || __tspec_status=$?
    # A trapped signal has interrupted the wait.
    if builtin kill -0 "$1" 2>/dev/null; then return 1; fi
  fi
  builtin unset "__tspec_jobs[$1]"
  # HUP, INT, PIPE and TERM are how jobs are stopped; `kill` may also cause KILL or an exit code.
  case $__tspec_status in 129 | 130 | 141 | 143) __tspec_status=0 ;; esac
  __tspec_read_stages "$1"
  if [[ $__tspec_job == *! ]] && ((__tspec_status < 126 || __tspec_status == 137)); then
    __tspec_status=0
  fi
  __tspec_stages=("$__tspec_status") __tspec_unstarted=
}

# Judges the jobs that nobody has waited for by name. An interrupted wait leaves its status.
__tspec_judge_jobs() {
  local __tspec_pid
  for __tspec_pid in "${!__tspec_jobs[@]}"; do
    if __tspec_reap "$__tspec_pid" "$1"; then
      ((__tspec_status)) || continue
      [[ " ${__tspec_jobs[*]}" != *" $BASHPID "* ]] || __tspec_early[__tspec_in_job << 16]=1
      __tspec_raise job "$__tspec_site"
    elif [[ $1 != ended && ${__tspec_jobs[__tspec_pid]} == "$BASHPID "* ]]; then
      return 0
    fi
  done
  __tspec_site=0 __tspec_status=0
}

__tspec_report_ended_jobs() {
  local __tspec_pid
  for __tspec_pid in "${!__tspec_jobs[@]}"; do
    if __tspec_reap "$__tspec_pid" ended && ((__tspec_status)); then __tspec_report job; fi
  done
}

# tspec adopts the jobs that are still running, and judges them. The status of one that ends just as
# the shell does reaches neither, so a job that fails at once is given time to.
__tspec_leave_jobs() {
  { local __tspec_pid -; builtin set +x; } 2>>"$__tspec_hidden"
  __tspec_judge_loaded_jobs ended
  ((${#__tspec_jobs[@]})) || return 0
  # A job that nobody waits for is not the last command.
  local -a __tspec_early=([__tspec_in_job << 16]=1)
  __tspec_judge_jobs ended
  [[ " ${__tspec_jobs[*]}" == *" $BASHPID "* ]] || return 0
  # From now on, a stage that fails says so itself.
  for __tspec_pid in "${!__tspec_stage_files[@]}"; do
    [[ ${__tspec_jobs[__tspec_pid]-} != "$BASHPID "*1 ]] || : >"${__tspec_stage_files[__tspec_pid]}.left"
  done
  builtin command -p sleep 0.02 || :
  __tspec_judge_jobs ended
  for __tspec_pid in "${!__tspec_jobs[@]}"; do
    [[ ${__tspec_jobs[__tspec_pid]} =~ ^$BASHPID\ ([0-9]+)\ .$ ]] || continue
    __tspec_site=${BASH_REMATCH[1]} __tspec_stages=("$__tspec_pid")
    __tspec_report running
  done
}

__tspec_leave_subshell() {
  { local __tspec_last=$? -; builtin set +x; } 2>>"$__tspec_hidden"
  __tspec_leave_jobs
  builtin enable exit
  builtin exit "$__tspec_last"
}

# Marks the jobs that these arguments of `kill` name, or with `forget` drops them.
__tspec_note_jobs() {
  local __tspec_pid __tspec_words
  builtin printf -v __tspec_words ' %s ' "${@:2}"
  # The job of a subshell is tspec's to judge by now.
  for __tspec_pid in "${@:2}"; do
    local __tspec_site=0 __tspec_stages=("$__tspec_pid")
    [[ $1 != signal || $__tspec_pid == *[!0-9]* || -n ${__tspec_jobs[__tspec_pid]-} ]] || __tspec_report running
  done
  for __tspec_pid in "${!__tspec_jobs[@]}"; do
    [[ $__tspec_words == *[\ -]"$__tspec_pid "* || $__tspec_words == *' %'* ||
      $__tspec_words == *' -n '* ]] || continue
    [[ ${__tspec_jobs[__tspec_pid]} != *\ *\ 1* ]] || __tspec_has_pipeline=1
    if [[ ! -s ${__tspec_stage_files[__tspec_pid]-} ]] && builtin kill -0 "$__tspec_pid" 2>/dev/null; then
      __tspec_jobs[__tspec_pid]+='!'
    fi
    [[ $1 != forget ]] || builtin unset "__tspec_jobs[$__tspec_pid]"
  done
}

# `wait -n` misses a job that bash has dropped from its table, so one that has ended comes first.
__tspec_wait_for_next() {
  local __tspec_id __tspec_status=0
  for __tspec_id in "${!__tspec_jobs[@]}" ''; do
    [[ -n $__tspec_id && ${__tspec_jobs[__tspec_id]} == "$BASHPID "* ]] || continue
    builtin kill -0 "$__tspec_id" 2>/dev/null || break
  done
  [[ -n $__tspec_id ]] || builtin wait -n -p __tspec_id || __tspec_status=$?
  if [[ -n ${__tspec_id-} ]]; then
    wait "$__tspec_id" || return
  elif [[ $__tspec_status == 127 && " ${__tspec_jobs[*]}" == *" $BASHPID "* && ${1-} != again ]]; then
    __tspec_wait_for_next again || return
  else
    return "$__tspec_status"
  fi
}

wait() {
  { local __tspec_has_pipeline=0 __tspec_id __tspec_first=0 -; builtin set +x; } 2>>"$__tspec_hidden"
  if (($# == 0)); then
    __tspec_judge_loaded_jobs all
    __tspec_judge_jobs all
    ((__tspec_status <= 128)) || return "$__tspec_status"
  elif [[ $# == 1 && $1 == -n ]]; then
    __tspec_wait_for_next || return
    return
  else
    __tspec_note_jobs forget "$@"
  fi
  while [[ ${1-} == -[f-] ]]; do shift; done
  if [[ ${1:--} == -* ]]; then
    builtin wait "$@" || return "$(($? == 141 && __tspec_has_pipeline ? 0 : $?))"
    return
  fi
  # bash would give only the status of the last.
  for __tspec_id; do
    ((__tspec_first == 0)) || __tspec_early[__tspec_in_job << 16]=1
    __tspec_status=0
    builtin wait "$__tspec_id" || __tspec_status=$(($? == 141 && __tspec_has_pipeline ? 0 : $?))
    if ((__tspec_status > 128)) && builtin kill -0 "$__tspec_id" 2>/dev/null; then break; fi
    __tspec_read_stages "$__tspec_id"
    ((__tspec_first || __tspec_status == 143 || __tspec_was_loaded && __tspec_status < 129)) ||
      __tspec_first=$__tspec_status
  done
  return "$((__tspec_first ? __tspec_first : __tspec_status))"
}

kill() {
  { local __tspec_has_pipeline -; builtin set +x; } 2>>"$__tspec_hidden"
  # These signals do not ask a job to stop.
  case ${1-}${2-} in
    -0* | -*HUP* | -*USR[12]* | -*CONT* | -*STOP* | -*WINCH*) ;;
    *) [[ ${1-} == -1 || ${1-} == -1[02] ]] || __tspec_note_jobs signal "$@" ;;
  esac
  [[ ${#__tspec_stage_files[@]} == 0 || ${1-} != -9 && ${1-}${2-} != -*KILL* ]] || __tspec_kill_stages "$@"
  # Under a DEBUG trap bash can miss a SIGCHLD, and then reaps only when it next waits.
  [[ ${1-} != -0 || $__tspec_hidden == /dev/null ]] || (:)
  builtin kill "$@" || return
}

disown() {
  { local __tspec_has_pipeline __tspec_known=${#__tspec_jobs[@]} -; builtin set +x; } 2>>"$__tspec_hidden"
  __tspec_note_jobs forget "${@:-${!:-}}"
  # bash may have dropped a short job from its table by now.
  if ((${#__tspec_jobs[@]} < __tspec_known)); then
    builtin disown "$@" 2>/dev/null || :
    return 0
  fi
  [[ ${1-} != -* ]] || __tspec_jobs=()
  builtin disown "$@" || return
}

# A status that no `exit` or `exec` accounts for comes from an error of the shell's own.
__tspec_exit() {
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
exit() {
  { local __tspec_last=$?; builtin set +x; } 2>>"$__tspec_hidden"
  __tspec_exit "$@"
}
eval "${__tspec_posix-}"

# The TERM trap of a shell that tspec will stop: a stage or a job may have crashed long before.
__tspec_terminated() {
  __tspec_trapped
  local __tspec_pid __tspec_alive=''
  [[ ! -e ${__tspec}alive ]] || IFS='' builtin read -r __tspec_alive <"${__tspec}alive"
  for __tspec_pid in "${!__tspec_jobs[@]}"; do
    __tspec_reap "$__tspec_pid" ended || continue
    if [[ -n $__tspec_alive && $__tspec_alive != *" $__tspec_pid "* || -s ${__tspec_stage_files[__tspec_pid]-} ]]; then
      __tspec_report unwatched
    else
      __tspec_report ended
    fi
  done
  builtin trap - TERM
  builtin kill -TERM $$
}

# If the trap returns, there was no failure, and the command's own `set -e` must not see one.
__tspec_set_trap() {
  builtin set -E
  builtin trap '__tspec_failed "$?" "$LINENO" "${#PIPESTATUS[@]}" "${PIPESTATUS[@]}" "$@"; builtin set +e' ERR
}
set -o pipefail
__tspec_set_trap
