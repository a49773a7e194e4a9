# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154  # strict.bash has the other users of these variables.
# shellcheck disable=SC2128,SC2178  # some are arrays only so that `set -a` cannot export them.
# Loaded after strict.bash for a transcript, where a failure ends the command and not the shell.
# Arguments: the FIFO on which tspec names each file of commands, that of the output, and the format of
# the marker that follows each command's output.

__tspec_commands=$1 __tspec_output=$2 __tspec_format=$3
declare -ga __tspec_{text,result,in_command,next,exchange,early}=0 __tspec_{traces,word,last_word}='' __tspec_texts=() __tspec_number
__tspec_shell=$__tspec_number
shopt -s expand_aliases

__tspec_stop() {
  if ((BASHPID == $$ && __tspec_in_command)); then
    __tspec_unwinding=$$ __tspec_word=${__tspec_failed_word-}
    return 0
  fi
  __tspec_report_ended_jobs
  builtin enable exit
  builtin exit "$1"
}

# Each `return` sets the trap off again in the caller. The outermost loop is the one over commands.
__tspec_set_trap() {
  builtin set -E
  builtin trap '{ __tspec_failed_word=$_ __tspec_failed "$?" "$LINENO" "${#PIPESTATUS[@]}" "${PIPESTATUS[@]}" "$@"; builtin set +e; case $((__tspec_unwinding == BASHPID ? ${#BASH_LINENO[@]} > 0 : 2)) in (0) __tspec_end_command; builtin continue 9999 ;; (1) builtin return 1 ;; esac; } 2>>"$__tspec_hidden"' ERR
}
__tspec_set_trap

# Keeps the loop over commands out of `set -x`.
__tspec_end_command() {
  __tspec_result=$? __tspec_last_word=$_ __tspec_traces=${-//[!x]/}
  builtin set +x
  ((__tspec_unwinding)) || __tspec_word=$__tspec_last_word
}

# The file holds one or more commands, each ended by a NUL.
__tspec_read_commands() {
  local REPLY
  __tspec_next=0
  builtin read -r <"$__tspec_commands" && [[ -n $REPLY ]] && builtin mapfile -d '' __tspec_texts <"$REPLY"
}

# Reports the end of a command, and puts the next into __tspec_text. Fails if there is none.
__tspec_next_command() {
  # shellcheck disable=SC2059
  builtin printf "$__tspec_format" "$__tspec_result" 0 >>"$__tspec_output"
  __tspec_number=$__tspec_shell.$((++__tspec_exchange)) __tspec_result=1 __tspec_in_command=0 __tspec_early=0
  ((__tspec_unwinding == 0)) || __tspec_unwinding=0 __tspec_raised='' __tspec_site=0 __tspec_marked=0 \
    __tspec_copies=0 __tspec_negating=0 __tspec_evaluating=(0) __tspec_in_job=0 __tspec_code='' __tspec_was_crash=1
  ((__tspec_next < ${#__tspec_texts[@]})) || __tspec_read_commands || return
  __tspec_text=${__tspec_traces:+builtin set -x; }${__tspec_texts[__tspec_next++]} __tspec_in_command=1
}

__tspec_end_transcript() {
  if ((__tspec_in_command)); then
    builtin echo 'bash: break: only meaningful in a loop' >&2
    builtin exit 1
  fi
  __tspec_leave_jobs
}
