# shellcheck shell=bash
# Loaded through BASH_ENV. Logs each command of a script the first time that it runs; bash.cpp reads
# the log. A DEBUG trap does that, since `set -x` belongs to the script. No command here may fail,
# and the variables are arrays, which `set -a` cannot export.
{
  declare -ga __tspec_coverage_argument=("$_") __tspec_coverage_log=("${BASH_SOURCE[0]%/*}/bash") \
    __tspec_coverage_folders=("${PWD-}") __tspec_coverage_texts=('') __tspec_coverage_last=(0)
  # `seen` gives the index in `texts` of each command that needs no second look.
  declare -gA __tspec_coverage_seen=() __tspec_coverage_paths=()
  # For each call that has reached a command which may run text, how deeply it is nested itself.
  declare -gA __tspec_coverage_depths=()

  # Arguments: line, file, function.
  __tspec_cover() {
    local __tspec_key=$2:$1:$BASH_COMMAND __tspec_file=$2 __tspec_event=command __tspec_function=$3 \
      __tspec_previous=${__tspec_coverage_texts[__tspec_coverage_last]}
    [[ ${__tspec_coverage_seen[$__tspec_key]-} ]] || __tspec_coverage_tell_text_from_file
    __tspec_coverage_last[0]=${__tspec_coverage_seen[$__tspec_key]-0}
    [[ ${__tspec_coverage_last[0]} == 0 ]] || return 0
    [[ -z $2 || $2 == /* ]] || __tspec_coverage_locate "$2" "${3:-${FUNCNAME[1]-}}"
    __tspec_coverage_last[0]=${#__tspec_coverage_texts[@]}
    __tspec_coverage_texts+=("$BASH_COMMAND")
    # Inside the handler of a trap, BASH_COMMAND stays what it was.
    [[ $BASH_COMMAND != "$__tspec_previous" ]] || __tspec_event=repeated
    case $BASH_COMMAND in
      '. '* | 'source '*)
        # In another folder, the same relative path may name another file.
        [[ ${PWD-} == "${__tspec_coverage_folders[0]}" ]] ||
          __tspec_coverage_folders=("${PWD-}" "${__tspec_coverage_folders[@]}") __tspec_coverage_seen=() ;;
      'trap '*)
        case "${BASH_COMMAND##*[\'\"]} " in
          # Under -T, every function that it calls would set that trap off.
          *' RETURN '* | *' return '*)
            __tspec_event=untraced
            builtin set +T ;;
          *' DEBUG '* | *' debug '*) __tspec_event=untraced ;;
        esac ;;
      'set +T'* | 'set +o functrace'*) __tspec_event=untraced ;;
      # Another shell gets such a function without its file and its lines.
      'export -f'* | 'declare -fx'* | 'declare -xf'* | *[\(\`]'declare -f'*)
        __tspec_event=untraced ;;
      # That option would print the trap.
      'set -v'* | 'set -'[a-z]v* | 'set -'[a-z][a-z]v* | 'set -o verbose'*)
        __tspec_event=untraced
        builtin trap - DEBUG ;;
      *) __tspec_coverage_seen[$__tspec_key]=${__tspec_coverage_last[0]} ;;
    esac
    # A line break would split the write, and processes in different namespaces share a log.
    __tspec_key=${BASH_COMMAND:0:100}
    [[ -z $__tspec_file ]] ||
      builtin printf '%s\0' "$__tspec_event" "$__tspec_file" "$1" "$__tspec_function" \
        "${__tspec_key//$'\n'/ }" >>"${__tspec_coverage_log[0]}/$BASHPID" || :
  }

  # bash numbers the lines of an `eval` or a substitution as if they followed it in the file. Such a
  # command gets a key of its own, and a function that no script has.
  __tspec_coverage_tell_text_from_file() {
    local __tspec_depth='' __tspec_own_frames=2 __tspec_call
    [[ ${FUNCNAME[2]-} != __tspec_* ]] || __tspec_own_frames=3
    # shellcheck disable=SC2124 # [*] would join them by the script's IFS
    __tspec_call=$__tspec_file:$__tspec_function:${BASH_LINENO[@]:__tspec_own_frames}
    if [[ ${__tspec_coverage_depths[$__tspec_call]-} ]]; then
      __tspec_coverage_measure
      if ((${#__tspec_depth} == 0 || ${#__tspec_depth} > __tspec_coverage_depths[$__tspec_call])); then
        __tspec_key=text:$__tspec_key __tspec_function='(text)'
        return 0
      fi
    fi
    case $BASH_COMMAND in
      *eval[\ \"\']* | \$* | \"\$* | *[\(\`]*$'\n'*) ;;
      *"$__tspec_function"*) return 0 ;;
      # In the handler of a trap, any command may be one of those.
      "$__tspec_previous") ;;
      *) return 0 ;;
    esac
    # The next call must get here too.
    __tspec_key=$__tspec_call:$__tspec_key
    [[ $__tspec_depth ]] || __tspec_coverage_measure
    __tspec_coverage_depths[$__tspec_call]=${#__tspec_depth}
  }

  # Sets __tspec_depth to a + for each level of nested text, which only `set -x` shows.
  __tspec_coverage_measure() {
    local - __tspec_trace=${__tspec_coverage_log[0]}/$BASHPID.depth
    local PS4='+ ' || :
    builtin set +x
    builtin eval "{ builtin set -x; builtin set +x; } ${BASH_XTRACEFD:-2}<>\"\$__tspec_trace\"" || :
    builtin read -r __tspec_depth <"$__tspec_trace" || :
    __tspec_depth=${__tspec_depth%% *}
  }

  # Sets __tspec_file. A relative path starts in the folder in which the file was loaded.
  __tspec_coverage_locate() {
    local __tspec_folder
    case $2:$__tspec_previous in
      'source:. '* | 'source:source '*)
        [[ ! -f ${__tspec_coverage_folders[0]}/$1 ]] || __tspec_coverage_paths[$1]='' ;;
    esac
    for __tspec_folder in "${__tspec_coverage_folders[@]}"; do
      [[ -z ${__tspec_coverage_paths[$1]-} ]] || break
      [[ ! -f $__tspec_folder/$1 ]] || __tspec_coverage_paths[$1]=$__tspec_folder/$1
    done
    __tspec_file=${__tspec_coverage_paths[$1]-}
  }

  # strict.bash calls __tspec_cover from a trap of its own. Here a known command is looked up
  # first, because the call takes most of the time.
  if [[ ${BASH_EXECUTION_STRING-} != */strict.bash* ]] && ! shopt -q restricted_shell; then
    set -T
    trap '{ [[ ${__tspec_coverage_seen[${BASH_SOURCE-}:$LINENO:$BASH_COMMAND]+$((__tspec_coverage_last=${__tspec_coverage_seen[${BASH_SOURCE-}:$LINENO:$BASH_COMMAND]}))} ]] || __tspec_cover "$LINENO" "${BASH_SOURCE-}" "${FUNCNAME-}" "$_"; } 2>/dev/null' DEBUG
  fi
} 2>/dev/null
# shellcheck source=/dev/null
{ [[ -f ${BASH_ENV_BEFORE_COVERAGE-} ]]; } 2>/dev/null && . "$BASH_ENV_BEFORE_COVERAGE"
{ : "${__tspec_coverage_argument[0]}"; } 2>/dev/null
