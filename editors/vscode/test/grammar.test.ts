// The grammar under VS Code's own tokenizer, with the shell and regex grammars that VS Code has.
import assert from 'node:assert/strict';
import {readFileSync} from 'node:fs';
import {test} from 'node:test';
import * as oniguruma from 'vscode-oniguruma';
import {INITIAL, parseRawGrammar, Registry} from 'vscode-textmate';

const files: Record<string, string> = {
  'source.tspec': 'syntaxes/tspec.tmLanguage.json',
  'source.shell': 'node_modules/tm-grammars/grammars/shellscript.json',
  'source.regexp.python': 'node_modules/tm-grammars/grammars/regexp.json',
};

const grammar = new Registry({
  onigLib: oniguruma.loadWASM(readFileSync('node_modules/vscode-oniguruma/release/onig.wasm'))
    .then(() => oniguruma),
  loadGrammar: (scope) => {
    const file = files[scope];
    return Promise.resolve(file ? parseRawGrammar(readFileSync(file, 'utf8'), file) : null);
  },
}).loadGrammar('source.tspec');

// The scopes of each character, a string for each.
async function scopesOf(text: string): Promise<string[]> {
  const tokenizer = (await grammar) ?? assert.fail('the grammar did not load');
  let state = INITIAL;
  return text.split('\n').flatMap((line) => {
    const {tokens, ruleStack} = tokenizer.tokenizeLine(line, state);
    state = ruleStack;
    return Array.from({length: line.length + 1}, (_, column) =>
      tokens.find(({endIndex}) => column < endIndex)?.scopes.join(' ') ?? '');
  });
}

// What stands between « and » must have the scope, or after a ! must not have it.
const cases: [string, string][] = [
  ['«NAME» sorts', 'keyword.control.block'],
  ['NAME «it\'s # a name»', 'entity.name.section'],
  ['«# a comment»', 'comment.line'],
  ['EXPECT_LINE a «# b»', '!comment'],
  ['EXPECT_LINE a\n  «# b»', '!comment'],
  ['ASSERT a and\n  «# it\'s not 1»\n  b', 'comment.line'],
  ['RUN echo a\n«# RUN b»\n    echo c', 'comment.line.number-sign.tspec'],
  ['RUN echo a\n# b\n\n    «echo» c', 'support.function.builtin.shell'],
  ['RUN «echo» a', 'support.function.builtin.shell'],
  ['RUN sort «-n»', 'option'],
  ['RUN a | «echo» b', 'support.function.builtin.shell'],
  ['RUN «if» a; then b; fi', 'keyword.control'],
  ['RUN «A»=1 b', 'variable'],
  ['RUN\techo «\'a b\'»', 'string.quoted.single.shell'],
  ['RUN\n  «for» a in b; do c; done', 'keyword.control'],
  ['RUN cat «{{file}}» b', 'placeholder'],
  ['RUN cat a/«{{TMP}}»/b', 'placeholder'],
  ['RUN «{{PROGRAM}}» b', 'placeholder'],
  ['RUN cat "a «{{redis.port}}»"', 'placeholder'],
  ['RUN cat \'a «{{b}}»\'', 'placeholder'],
  ['RUN cat \'«{{.Id}}»\'', '!placeholder'],
  ['STDIN \\«{{a}}»', '!placeholder'],
  ['# «{{a}}»', '!placeholder'],
  ['EXPECT «^»a', 'regexp'],
  ['EXPECT a«+»', 'keyword.operator.quantifier.regexp'],
  ['EXPECT (?P<n>«\\d»+)', 'support.other.escape'],
  ['EXPECT a«{{n}}»', 'placeholder'],
  ['EXPECT_LINE «a+»', '!regexp'],
  ['STDIN= "a«\\x00»"', 'constant.character.escape'],
  ['RUN= "«echo»"', '!shell'],
  ['«TIMEOUT=» "5"', 'invalid'],
  ['«EXPCT» a', 'invalid'],
  ['FILE a.tspec\n  «NAME» inner', '!keyword'],
  ['ASSERT «len»(output) > 3', 'entity.name.function'],
  ['ASSERT a «and» b', 'keyword.control'],
  ['ASSERT elapsed < «1.5ms»', 'constant.numeric'],
  ['ASSERT "a \\" «and» b"', '!keyword'],
  ['ASSERT a matches r"«\\d»"', '!escape'],
  ['TRANSCRIPT\n  $ echo a\n  > «b»\n  a', 'command'],
  ['TRANSCRIPT\n  $ echo a\n  «a» (glob)', '!command'],
  ['TRANSCRIPT\n  $ echo «{{a}}»', 'placeholder'],
  ['EXPECT_LIKE\n  a «(glob)»', 'marker'],
  ['ENV «A»=1', 'variable.parameter'],
  ['TABLE\n  a «|» b', 'separator'],
  ['TABLE\n  a \\«|» b', '!separator'],
  ...['RUN echo "a', 'RUN cat <<END\n    a', 'RUN if a; then $(b', 'RUN a \\', 'EXPECT ([a',
    'ASSERT "a'].map((open): [string, string] => [`${open}\nEXPECT_LINE «b»`, '!shell|regexp']),
];

for (const [marked, wanted] of cases) {
  test(`${JSON.stringify(marked)} is ${wanted}`, async () => {
    const scopes = (await scopesOf(marked.replace(/[«»]/g, '')))
      .slice(marked.indexOf('«'), marked.indexOf('»') - 1);
    assert.notEqual(scopes.length, 0);
    const check = wanted.startsWith('!') ? assert.doesNotMatch : assert.match;
    for (const scope of scopes) check(scope, new RegExp(wanted.replace('!', '')));
  });
}

test('knows every directive of the table, whatever the line before left open', async () => {
  const table = readFileSync('../../grammar/directives.def', 'utf8');
  const keywords = table.match(/(?<=^DIRECTIVE\()\w+/gm) ?? assert.fail('the table is empty');
  const text = keywords.map((keyword) => `${keyword} ("`).join('\n');
  const scopes = await scopesOf(text);
  for (const {0: keyword, index} of text.matchAll(/^\w+/gm)) {
    assert.match(scopes[index + keyword.length - 1] ?? '',
      /^source\.tspec meta\.directive\.tspec keyword\.\S+$/, keyword);
  }
});
