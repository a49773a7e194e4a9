" Highlighting for tspec suites.
if exists('b:current_syntax')
  finish
endif
let s:saved_options = &cpoptions
set cpoptions&vim

" editors/keywords.py writes these lists.
let s:head = 'ALLOCATION MUTATE NAME POLICY PROPERTY SERVICE SUBJECT SUITE'
let s:shell = 'AFTER BEFORE BEFORE_PROBE BUILD CLEANUP FEATURE FINGERPRINT INTERPRETER READY_PROBE REQUIRES RUN SERVE SETUP THEN'
let s:regex = 'BEFORE_READY EXPECT EXPECT_NONE EXPECT_REGEX EXPECT_REGEX_NONE EXPECT_STDERR EXPECT_STDOUT READY SCRUB WAIT'
let s:code = 'ACTION ALWAYS ASSERT ASSUME DISTINCT_BY EACH EXAMPLE EXCLUDE FLAKY FN FORALL GEN LABEL LET MATRIX NEXT SERIAL SKIP STATE TYPE XFAIL'
let s:words = 'ABSTRACT ADVISORY ALLOW ALLOW_CONNECT ALLOW_WRITE ARCH ATTEMPT_TO_FIX AUTO_RETRY BEFORE_PORT BIN BUDGET BUILD_TIMEOUT CACHE CLEAN_ENV COMPONENT COPY CORPUS DICTIONARY DISABLE DISABLE_CHECKS DISCOVER EARLY_FLAKE_DETECTION ENV EXAMPLES EXPECT_STYLE EXPECT_TREE EXTENDS FALSIFIED IMAGE INPUTS KEEP_ENV LOCALIZE_TIMESTAMPS LOCK MAX_KERNEL MEMORY_LIMIT MIN_KERNEL MODEL NATIVE NEEDS NEW_PIDNS NO_AUTO_RETRY OUTPUT_LIMIT PARALLELISM PATHS PRESS PREVENT_FAILURE_SUPPRESSION PROFILE PROMOTE QUARANTINE READY_OPTIONAL READY_PORT READY_TIMEOUT REQUIRES_FEATURE RESIZE RETRY RETURN_CODE SAMPLES SHELL SIGNAL SKIP_IF_ENV_HAS SLO SOURCE SOURCES STEPS STRATEGY STREAM SUITES TAGS TARGET TIMEOUT TIMEOUT_OK TOGETHER TRACKING TTY UNCLAIMED_OK USE WILL_FAIL'
let s:lines = 'EXPECT_LIKE EXPECT_SCREEN EXPECT_UNORDERED TRANSCRIPT'
let s:table = 'TABLE'
let s:text = 'CWD EXPECT_FILE EXPECT_JSON EXPECT_LINE EXPECT_OUTPUT FILE MOCK PROG SEND STDIN VAR'
let s:escaped = 'AFTER= BEFORE= BEFORE_PROBE= BEFORE_READY= BUILD= CLEANUP= CWD= EXPECT= EXPECT_FILE= EXPECT_JSON= EXPECT_LINE= EXPECT_NONE= EXPECT_OUTPUT= EXPECT_REGEX= EXPECT_REGEX_NONE= EXPECT_STDERR= EXPECT_STDOUT= FILE= FINGERPRINT= INTERPRETER= MOCK= PROG= READY= READY_PROBE= REQUIRES= RUN= SCRUB= SEND= SERVE= SETUP= STDIN= THEN= VAR= WAIT='

let b:is_posix = 1
syntax include @tspecShellSyntax syntax/sh.vim
unlet! b:current_syntax
syntax iskeyword clear
syntax case match

" Before the directives, since the last item that matches wins.
syntax match tspecUnknown /^\u[A-Z_]*=\?\ze\%(\s\|$\)/

" A directive goes on until a line starts with anything but a blank or #.
function! s:Directive(region, keywords, group, inside) abort
  execute printf('syntax region %s matchgroup=%s start=/^\%%(%s\)\ze\%%(\s\|$\)/'
        \ . ' end=/^\ze[^ \t#]/ keepend contains=%s',
        \ a:region, a:group, join(split(a:keywords), '\|'), a:inside)
endfunction

call s:Directive('tspecTitle', s:head, 'tspecHead', 'NONE')
call s:Directive('tspecShell', s:shell, 'tspecKeyword', '@tspecShellSyntax')
call s:Directive('tspecRegex', s:regex, 'tspecKeyword', 'tspecRegexSign,tspecEscape')
call s:Directive('tspecCode', s:code, 'tspecKeyword', '@tspecExpression,tspecCodeComment')
call s:Directive('tspecWords', s:words . ' ' . s:escaped, 'tspecKeyword', '@tspecWord')
call s:Directive('tspecTable', s:table, 'tspecKeyword', 'tspecSeparator')
call s:Directive('tspecLines', s:lines, 'tspecKeyword', 'tspecCommand,tspecMarker')
call s:Directive('tspecText', s:text, 'tspecKeyword', 'NONE')

syntax cluster tspecWord contains=tspecOption,tspecString,tspecNumber
syntax cluster tspecExpression
      \ contains=tspecString,tspecRawString,tspecNumber,tspecOperator,tspecConstant,tspecFunction
syntax keyword tspecOperator contained and or not in matches if else for when draw assume
syntax keyword tspecConstant contained true false null
syntax match tspecFunction contained /\<\h\w*\ze(/
syntax match tspecOption contained /\<\h\w*\ze=/
syntax match tspecNumber contained /\<\d[0-9_]*\%(\.\d\+\)\?\%(e-\?\d\+\)\?\a\{,3}\>/
syntax match tspecSeparator contained /\\\@1<!|/
syntax match tspecCommand contained /^\s\+\$\%( .*\)\?\%(\n\s\+>\%( .*\)\?\)*$/
syntax match tspecMarker contained
      \ /\%( (\%(glob\|re\|esc\|no-eol\|?\))\)\+$\|^\s\+\%(\.\.\.\%( (none: .*)\)\?\|\[\d\+\]\)$/
syntax match tspecRegexSign contained /[][()|*+?^$.]/
syntax match tspecEscape contained /\\\%(x\x\x\|u\x\{4}\|.\)/
syntax region tspecString contained oneline start=/\z(["']\)/ end=/\z1/ contains=tspecEscape
syntax region tspecRawString contained oneline start=/\<r\z(["']\)/ skip=/\\./ end=/\z1/

syntax cluster tspecInside
      \ contains=tspecTitle,tspecShell,tspecRegex,tspecCode,tspecWords,tspecTable,tspecText,
      \tspecLines,tspecCommand,sh.*
syntax match tspecPlaceholder contained /\\\@1<!{{\h\w*\%(\.\h\w*\)*}}/
      \ containedin=@tspecInside,tspecString
syntax match tspecComment /^#.*/ contains=@Spell containedin=@tspecInside
syntax match tspecCodeComment contained /^\s\+#.*/ contains=@Spell

" In place of the shell's rules: each directive starts afresh.
syntax sync clear
syntax sync minlines=200

highlight default link tspecCodeComment Comment
highlight default link tspecCommand Statement
highlight default link tspecComment Comment
highlight default link tspecConstant Constant
highlight default link tspecEscape SpecialChar
highlight default link tspecFunction Function
highlight default link tspecHead Structure
highlight default link tspecKeyword Keyword
highlight default link tspecLines String
highlight default link tspecMarker Special
highlight default link tspecNumber Number
highlight default link tspecOperator Operator
highlight default link tspecOption Identifier
highlight default link tspecPlaceholder PreProc
highlight default link tspecRawString String
highlight default link tspecRegex String
highlight default link tspecRegexSign Special
highlight default link tspecSeparator Delimiter
highlight default link tspecString String
highlight default link tspecText String
highlight default link tspecTitle Title
highlight default link tspecUnknown Error

let b:current_syntax = 'tspec'
let &cpoptions = s:saved_options
