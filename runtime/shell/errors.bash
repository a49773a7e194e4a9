# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154  # strict.bash has the other users of these variables.
# Loaded after strict.bash if a command that may be expected to fail sends its errors elsewhere.
# It collects them in a file for tspec. The first argument of the next three is a Keeping.

__tspec_wants_errors() {
  local __tspec_is_early
  __tspec_find_if_early ''
  (($1 == 3 || __tspec_negations || $1 == 2 && (__tspec_exits || !__tspec_is_early)))
}

# Prints the descriptor that is to take the place of a command's stderr, which is given as 3.
# Further arguments: the descriptor of the collected errors, the name of their file, and whether a
# process substitution gets them.
__tspec_keep_errors() {
  local __tspec_last=$? __tspec_target=2
  if [[ ! -e /dev/fd/3 ]]; then
    # It stays closed, since that may be what is tested. reported_faults.cpp knows this line.
    __tspec_target=-
    ! __tspec_wants_errors "$1" || builtin echo '2>&-' >&"$2"
  elif __tspec_wants_errors "$1"; then
    [[ ! /dev/fd/3 -ef /dev/null ]] || __tspec_target=$2
    (($4 == 0)) || builtin echo '0 reader' >>"${__tspec}error-files"
    if [[ -f /dev/fd/3 && ! /dev/fd/3 -ef $__tspec$3.errors && ! /dev/fd/3 -ef ${__tspec}exec.errors ]]; then
      builtin echo "$(builtin command -p stat -Lc %s /dev/fd/3) $(builtin command -p readlink /dev/fd/3)" >>"${__tspec}error-files"
    fi
  fi
  builtin echo "$__tspec_target"
  return "$__tspec_last"
}

# A stage that follows one whose errors go into the pipe. `read -t 0` shows when the reader has
# left. The writer may wait for that, so from then on it has a second for one more write.
__tspec_copy_errors() {
  local __tspec_file=/dev/null __tspec_tee __tspec_rounds=50 PATH=/usr/bin:/bin
  builtin set +x
  builtin trap - ERR DEBUG RETURN
  ! __tspec_wants_errors "$1" || __tspec_file=$__tspec$__tspec_number.errors
  exec 3>&1 4<&0
  exec < <(
    exec 5>&1
    { builtin echo "$BASHPID" >&5; exec tee /dev/fd/3 <&4; } | builtin command tail -c 4096 >>"$__tspec_file"
  ) 4<&-
  IFS='' builtin read -r __tspec_tee
  while builtin read -rt 0.02; (($? > 128)); do
    ! builtin read -rt 0 -u 3 || ((--__tspec_rounds > 0)) || builtin kill -KILL "$__tspec_tee"
  done
  builtin wait $!
  return 0
}

# Nothing else waits for a process substitution. A child of the command may keep it from ending.
__tspec_await_copy() {
  local __tspec_tries=100
  until [[ -s ${__tspec}copied ]] || ((--__tspec_tries == 0)); do builtin command -p sleep 0.01; done
  : >|"${__tspec}copied"
}

# After a failure, adds what the noted files have gained, since a later command may empty them.
__tspec_collect_errors() {
  local __tspec_size __tspec_file __tspec_in_use=''
  while IFS=' ' builtin read -r __tspec_size __tspec_file; do
    if [[ $__tspec_file == reader ]]; then
      __tspec_await_copy
      continue
    fi
    builtin command -p tail -c "+$((__tspec_size + 1))" "$__tspec_file" 2>/dev/null |
      builtin command -p tail -c 4096 >>"$__tspec$__tspec_number.errors" || :
    [[ ! $__tspec_file -ef /dev/fd/2 ]] || __tspec_in_use+="$__tspec_size $__tspec_file"$'\n'
  done <"${__tspec}error-files"
  builtin printf %s "$__tspec_in_use" >|"${__tspec}error-files"
}

# __tspec_copies has the shell's pid, a bit for each such stage, and one past the last stage.
__tspec_drop_copies() {
  for __tspec_i in "${!__tspec_stages[@]}"; do
    ((~__tspec_copies >> __tspec_i & 1)) || builtin unset "__tspec_stages[$__tspec_i]"
  done
  __tspec_stages=("${__tspec_stages[@]}")
}
