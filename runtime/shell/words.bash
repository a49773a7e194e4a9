# shellcheck shell=bash
# Expands the words of a failed command again, and marks those that name nothing. strict.bash loads
# this into a subshell.

# Sets __tspec_mark to a Token::Kind. Arguments: the word, and the test that its file must pass.
__tspec_mark_word() {
  if [[ $1 == /dev/* ]] || { builtin test "$2" "$1" && [[ $2 != -w || ! -d $1 ]]; }; then
    __tspec_mark=+
  elif [[ $2 != -e || $1 == */* ]] || ! builtin hash -- "$1"; then
    __tspec_mark=-
  elif builtin declare -F -- "$1" >/dev/null || [[ -e ${BASH_CMDS[$1]%/bin/*}/calls ]]; then
    __tspec_mark=!
  else
    __tspec_mark=@
  fi
}

# Whether to expand this word again does nothing else, and gives the same.
__tspec_can_expand_again() {
  local __tspec_left=$1 __tspec_path='\$\((pwd|dirname|basename|realpath|readlink|which|command -v)( [^()`;|&<>]*)?\)'
  while [[ $__tspec_left =~ $__tspec_path ]]; do
    __tspec_left=${__tspec_left/"${BASH_REMATCH[0]}"/${BASH_REMATCH[2]}}
  done
  [[ ! $__tspec_left =~ [\(\`]|\$[_?[]|\$\{?(BASH|FUNCNAME|LINENO|RANDOM) ]]
}

# Whether the last argument is the module after Python's -m, and this Python cannot find it. Only
# the packages above a module that seems missing are imported.
__tspec_lacks_module() {
  # A word that was not expanded may have set PYTHONPATH.
  [[ $__tspec_tokens != *$'\037?'* ]] || return
  local __tspec_variables=() __tspec_options='^python[0-9.]*( -[A-Za-z]+| -[WX] ?[^ ]+)* -[A-Za-z]*m [^ ]+$' IFS=' '
  until [[ $# == 0 || "${1##*/} ${*:2}" =~ $__tspec_options ]]; do
    [[ $1 != [A-Za-z_]*=* ]] || __tspec_variables+=("$1")
    shift
  done
  (($#)) && __tspec_mark_word "$1" -e && [[ $__tspec_mark != ! ]] || return
  local __tspec_letters=${*: -2:1}
  [[ $(builtin command env "${__tspec_variables[@]}" "${@:1:$#-2}" "${__tspec_letters%m}Bc" '
import sys, importlib.util as u, importlib.machinery as m
name, *parts = sys.argv[1].split(".")
spec = u.find_spec(name) if name else None
for part in parts + ["__main__"]:
	name, path = name + "." + part, spec and spec.submodule_search_locations
	if path: spec = m.PathFinder.find_spec(part, list(path)) or u.find_spec(name)
	elif part != "__main__": spec = None
print(spec)' "${@: -1}" </dev/null) == None ]]
}

# Sets __tspec_tokens. Arguments: the text, and the positional parameters.
__tspec_expand_words() {
  local __tspec_rest=${1//$'\\\n'/} __tspec_opens=-e __tspec_call=() __tspec_words
  local __tspec_operator=$'[0-9&]?[<>]+[&|]?|[;&|\n]+|\\(+|\\)+'
  local __tspec_word=$'[^[:space:]"\'`<>;&|()\\\\]|\\\\.|"([^"\\\\]|\\\\.)*"|\'[^\']*\'|[$<>]\\([^)]*\\)|`[^`]*`'
  __tspec_tokens=''
  shift
  while [[ $__tspec_rest =~ ^[[:blank:]]*(($__tspec_operator)|($__tspec_word)+) ]]; do
    __tspec_rest=${__tspec_rest:${#BASH_REMATCH}} __tspec_token=${BASH_REMATCH[1]} __tspec_sign=${BASH_REMATCH[2]}
    if [[ $__tspec_sign == '<<' || $__tspec_token == \#* ]]; then
      break
    elif [[ -n $__tspec_sign ]]; then
      __tspec_tokens+=$'\037='${__tspec_sign/*$'\n'*/;}
      [[ $__tspec_sign == *[\<\>]* ]] || __tspec_call=()
    elif __tspec_can_expand_again "$__tspec_token"; then
      if [[ $__tspec_token =~ ^[A-Z_]+= ]]; then
        builtin eval "__tspec_words=(); __tspec_words[0]=$__tspec_token" || break
      else
        builtin eval "__tspec_words=($__tspec_token)" || break
      fi
      for __tspec_token in "${__tspec_words[@]}"; do
        [[ $__tspec_opens != -e ]] || __tspec_call+=("$__tspec_token")
        if [[ $__tspec_opens${__tspec_call[*]: -2:1} == -e-*m ]] && __tspec_lacks_module "${__tspec_call[@]}"; then
          __tspec_mark='#'
        else
          __tspec_mark_word "$__tspec_token" "$__tspec_opens"
        fi
        __tspec_tokens+=$'\037'$__tspec_mark${__tspec_token:0:200}
      done
    else
      __tspec_tokens+=$'\037?'$__tspec_token
    fi
    case $__tspec_sign in *\>*) __tspec_opens=-w ;; *\<*) __tspec_opens=-r ;; *) __tspec_opens=-e ;; esac
  done
}
