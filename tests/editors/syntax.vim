" Checks editors/vim's file type and highlighting, and prints what is wrong.
filetype plugin on
syntax on
edit a.tspec
call assert_equal(['tspec', '# %s', 'tspec'], [&filetype, &commentstring, b:current_syntax])

" The innermost group of what stands between « and » must match, or after a ! must not.
function! s:Check(marked, wanted) abort
  enew!
  call setline(1, split(substitute(a:marked, '[«»]', '', 'g'), "\n"))
  set filetype=tspec
  let l:before = split(split(a:marked, '«', 1)[0], "\n", 1)
  for l:column in range(len(l:before[-1]) + 1, len(l:before[-1]) + len(matchstr(a:marked, '«\zs.*\ze»')))
    let l:group = synIDattr(synID(len(l:before), l:column, 0), 'name')
    if (l:group =~# trim(a:wanted, '!')) == (a:wanted[0] ==# '!')
      return add(v:errors, printf('%s is %s, not %s', strtrans(a:marked), l:group, a:wanted))
    endif
  endfor
endfunction

for [s:marked, s:wanted] in [
      \ ['«NAME» sorts', 'tspecHead'],
      \ ["NAME «it's # a name»", 'tspecTitle'],
      \ ['«# a {{comment}}»', 'tspecComment'],
      \ ["ASSERT a and\n  «# it's not 1»\n  b", 'tspecCodeComment'],
      \ ['EXPECT_LINE a «# b»', 'tspecText'],
      \ ["RUN echo a\n«# RUN b»\n    echo c", 'tspecComment'],
      \ ["RUN a\n# b\n\n    c '«d»'", 'shSingleQuote'],
      \ ['RUN «echo» a', '^sh'],
      \ ["RUN\tcat «$HOME»", 'shDeref'],
      \ ['RUN cat «{{file}}» b', 'tspecPlaceholder'],
      \ ['RUN «{{PROGRAM}}» b', 'tspecPlaceholder'],
      \ ['RUN echo "a «{{redis.port}}»"', 'tspecPlaceholder'],
      \ ["RUN cat '«{{.Id}}»'", '!tspecPlaceholder'],
      \ ['STDIN \«{{a}}»', '!tspecPlaceholder'],
      \ ['EXPECT a«+»', 'tspecRegexSign'],
      \ ['EXPECT a«\d»', 'tspecEscape'],
      \ ['EXPECT_LINE «a+»', 'tspecText'],
      \ ['«STDIN=» "a"', 'tspecKeyword'],
      \ ['STDIN= "a«\x00»"', 'tspecEscape'],
      \ ['«EXPCT» a', 'tspecUnknown'],
      \ ["FILE a.tspec\n  «NAME» inner", 'tspecText'],
      \ ['ASSERT «len»(output) > 3', 'tspecFunction'],
      \ ['ASSERT a «and» b', 'tspecOperator'],
      \ ['ASSERT a-«len»(b)', 'tspecFunction'],
      \ ['ASSERT elapsed < «1.5ms»', 'tspecNumber'],
      \ ['ASSERT "a \" «and» b"', 'tspecString'],
      \ ["TRANSCRIPT\n  $ «echo» a\n  > b\n  a", 'tspecCommand'],
      \ ["TRANSCRIPT\n  $ echo a\n  «a» (glob)", 'tspecLines'],
      \ ["TRANSCRIPT\n  $ echo «{{a}}»", 'tspecPlaceholder'],
      \ ["EXPECT_LIKE\n  a «(glob)»", 'tspecMarker'],
      \ ['ENV «A»=1', 'tspecOption'],
      \ ["TABLE\n  a «|» b", 'tspecSeparator'],
      \ ]
  call s:Check(s:marked, s:wanted)
endfor

for s:open in ['RUN echo "a', "RUN cat <<END\n    a", 'RUN if a; then $(b', 'RUN a \', 'ASSERT "a']
  call s:Check(s:open . "\n«EXPECT_LINE» b", 'tspecKeyword')
  call s:Check(s:open . "\nEXPECT_LINE «b»", 'tspecText')
endfor

" Far from the top, where highlighting has to find its place.
call s:Check(repeat("RUN a\n", 900) . "FILE a\n" . repeat("  b\n", 50) . '  «c»', 'tspecText')

let s:rows = filter(readfile($TOP . '/grammar/directives.def'), 'v:val =~# "^DIRECTIVE"')
for s:row in s:rows
  call s:Check("RUN a\n«" . matchstr(s:row, '(\zs\w\+') . '»', 'tspecKeyword\|tspecHead')
endfor

call writefile(v:errors + [len(s:rows) . ' directives'], 'result')
qall!
