// The extension against the real tspec, which $TSPEC names, in a stand-in for VS Code.
import {editor, type Item, type Items, openFolder} from './fake-vscode';

import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import * as os from 'node:os';
import * as path from 'node:path';
import {afterEach, test} from 'node:test';
import {pathToFileURL} from 'node:url';
import type {ExtensionContext} from 'vscode';

import {activate, deactivate} from '../src/extension';

const tspec = process.env.TSPEC ?? assert.fail('TSPEC must name the program');
const snippets = JSON.parse(fs.readFileSync('snippets.json', 'utf8')) as
  Record<string, {prefix: string; body: string[]}>;
const passing = (name: string) => `NAME ${name}\nRUN true\nRETURN_CODE 0\n\n`;
const inFolder = (name: string) => path.join(editor.folder, name);

function write(name: string, text: string): void {
  fs.mkdirSync(path.dirname(inFolder(name)), {recursive: true});
  fs.writeFileSync(inFolder(name), text, {mode: 0o755});
}

async function open(files: Record<string, string>, state: Partial<typeof editor> = {}) {
  openFolder(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "it's a $folder "))));
  Object.assign(editor, {settings: {path: tspec}}, state);
  for (const [name, text] of Object.entries(files)) write(name, text);
  await activate({subscriptions: []} as unknown as ExtensionContext);
}

async function fire(name: string, argument: unknown = {}): Promise<void> {
  await (editor.handlers.get(name) ?? assert.fail(`nothing handles ${name}`))(argument);
  assert.equal(editor.openRuns, 0);
}

function all(items: Items = editor.items): Item[] {
  return [...items.values()].flatMap((item) => [item, ...all(item.children)]);
}

const labels = () => all().map(({label}) => label);
const item = (label: string) => all().find((one) => one.label === label) ?? assert.fail(label);
const message = (label: string) => editor.messages[label]?.[0] ?? assert.fail(label);

afterEach(async () => {
  await deactivate();
  fs.rmSync(editor.folder, {recursive: true});
});

test('starts nothing until the workspace is trusted', async () => {
  const spy = `#!/bin/sh\ntouch started\nexec "$TSPEC" "$@"\n`;
  await open({'a.tspec': passing('one'), spy}, {isTrusted: false, settings: {path: './spy'}});
  assert.deepEqual([...editor.handlers.keys()], ['trust']);
  assert.deepEqual([editor.servers, labels(), fs.existsSync(inFolder('started'))], [[], [], false]);
  await fire('trust');
  assert.deepEqual(editor.servers, [{command: inFolder('spy'), args: ['lsp']}]);
  assert.deepEqual(labels(), ['work', 'a.tspec', 'one']);
  assert.ok(fs.existsSync(inFolder('started')));
});

test('lists projects and loose suites, runs no test for that, and follows edits', async () => {
  await open({
    'a.tspec': '\ufeff# first\r\nNAME one\r\nRUN touch {{ROOT}}/ran\r\nRETURN_CODE 0',
    'p/project.tspec': '',
    'p/deep/b.tspec': 'SUITE other\n\nNAME rows\nEACH n in [1, 2]\nRUN echo {{n}}\nEXPECT 1\n',
  });
  assert.deepEqual(labels(),
    ['work', 'a.tspec', 'one', 'p', 'deep/b.tspec', 'other.rows[n=1]', 'other.rows[n=2]']);
  assert.equal(item('one').range?.line, 1);
  assert.ok(!fs.existsSync(inFolder('ran')));
  write('a.tspec', passing('two'));
  await fire('change');
  await fire('run');
  assert.deepEqual(editor.states,
    {'two': 'passed', 'other.rows[n=1]': 'passed', 'other.rows[n=2]': 'failed'});
});

test('shows only a pass as a pass', async () => {
  await open({'a.tspec': `${passing('passes')}NAME fails\nRUN echo apples\nEXPECT pears

NAME skips\nSKIP reason="later"\nRUN true\nRETURN_CODE 0

NAME is late\nTIMEOUT 10ms\nRUN sleep 60\nRETURN_CODE 0

NAME is broken\nRUN true\nASSERT 1 // exit_code == 0

NAME is excused\nFLAKY until=2999-01-01 reason="races"\nRUN false\nRETURN_CODE 0\n`});
  await fire('run');
  assert.deepEqual(editor.states, {
    'passes': 'passed', 'fails': 'failed', 'skips': 'skipped', 'is late': 'failed',
    'is broken': 'errored', 'is excused': 'skipped',
  });
  assert.match(message('fails').message, /command: echo apples\n.*\napples/);
  assert.equal(message('fails').location?.uri.fsPath, inFolder('a.tspec'));
  assert.equal(message('fails').location?.position.line, 6);
  assert.match(editor.output, /1 passed, 3 failed, 1 skipped\r\n$/);
});

test('runs just what is chosen, whatever its name and TEST_FILTER say', async () => {
  const odd = `a:b * "c" 'd' $(tspec-stub-e); --f \\n é [`;
  process.env.TEST_FILTER = 'nothing';
  await open({'a.tspec': passing(odd) + passing('two'), 'b.tspec': passing('three')});
  await fire('run', {include: [item('a.tspec')], exclude: [item('two')]});
  delete process.env.TEST_FILTER;
  assert.deepEqual(editor.states, {[odd]: 'passed'});
  assert.match(editor.output, /1 passed, 0 failed/);
});

test('matches an id that tspec prints with escapes', async () => {
  await open({'a.tspec': passing('a\tb\u00a0c') + passing('two')});
  await fire('run', {exclude: [item('two')]});
  assert.deepEqual(editor.states, {'a\\tb\\u00a0c': 'passed'});
});

test('turns earlier passes into errors when a suite breaks', async () => {
  await open({'a.tspec': passing('one')});
  await fire('run');
  write('b.tspec', 'NAME two\nRUN true\nEXPCT x\n');
  await fire('run');
  assert.deepEqual(editor.states, {one: 'errored'});
  assert.match(message('one').message, /EXPCT/);
  assert.match(item('work').error ?? '', /EXPCT/);
});

test('says so when the program is missing, and recovers when it is set', async () => {
  const suite = 'NAME one\nRUN echo {{WHO}}\nEXPECT_OUTPUT two words\n';
  await open({'a.tspec': suite}, {settings: {path: 'tspec-stub-absent'}});
  await fire('run');
  assert.equal(editor.states.work, 'errored');
  assert.match(message('work').message, /Could not start tspec-stub-absent.*tspec\.path/);
  editor.settings = {path: tspec, arguments: ['--set=WHO=two words']};
  await fire('configuration', {affectsConfiguration: () => true});
  await fire('run');
  assert.deepEqual([editor.states.one, item('work').error], ['passed', undefined]);
  assert.deepEqual(editor.servers, [{command: tspec, args: ['lsp']}]);
});

for (const [what, command, said] of [
  ['is missing', 'exit 0', /Could not read/],
  ['is cut short', '"$TSPEC" "$@" | head -n 30', /Could not read/],
  ['is newer', `"$TSPEC" "$@" | sed 's/"format": 1/"format": 2/'`, /format 2/],
  ['has an unknown status', `"$TSPEC" "$@" | sed 's/"pass"/"fine"/'`, /fine/],
  ['leaves the test out', `"$TSPEC" "$@" | sed 's/a.one/a.two/'`, /did not run/],
  ['comes from a killed tspec', '"$TSPEC" "$@"; kill -9 $$', /1 passed/],
] as const) {
  test(`shows an error if the report ${what}`, async () => {
    const spy = `#!/bin/sh\n[ "$1" = run ] || exec "$TSPEC" "$@"\n${command}\n`;
    await open({'a.tspec': passing('one'), spy}, {settings: {path: '${workspaceFolder}/spy'}});
    await fire('run');
    assert.deepEqual(editor.states, {one: 'errored'});
    assert.match(message('one').message, said);
  });
}

test('stops a run, cleans up, and keeps what had finished', async () => {
  await open({'a.tspec': `${passing('quick')}NAME slow\nSERIAL\nTIMEOUT 10m
RUN touch {{ROOT}}/began; sleep 600\nCLEANUP touch {{ROOT}}/cleaned\nRETURN_CODE 0\n`});
  const poll = setInterval(() => {
    if (fs.existsSync(inFolder('began'))) editor.handlers.get('cancel')?.();
  }, 20);
  await fire('run').finally(() => clearInterval(poll));
  assert.deepEqual(editor.states, {quick: 'passed', slow: 'skipped'});
  assert.ok(fs.existsSync(inFolder('cleaned')));
});

test('saves for the lens, and runs all rows of its test', async () => {
  await open({'a.tspec': passing('one')});
  const rows = 'NAME rows\nEACH n in [1, 2]\nRUN echo {{n}}\nEXPECT 1\n';
  editor.handlers.set('save', () => write('a.tspec', passing('one') + rows));
  const uri = pathToFileURL(inFolder('a.tspec')).href;
  await fire('tspec.run', {uri, id: 'a.rows', filter: 'a.rows[*'});
  assert.deepEqual(editor.states, {'rows[n=1]': 'passed', 'rows[n=2]': 'failed'});
  await fire('tspec.run', {uri, id: 'a.gone', filter: 'a.gone'});
  assert.match(editor.notices.join(), /a\.gone: error: selected nothing/);
});

test('has snippets that pass as they are inserted', async () => {
  await open(Object.fromEntries(Object.values(snippets).map(({prefix, body}) => {
    const values = new Map<string, string>();
    const text = body.join('\n').replace(/\$\{(\d):([^}]*)\}|\$(\d)/g,
      (_, stop: string | undefined, value: string, mirror: string) =>
        (stop ? values.set(stop, value).get(stop) : values.get(mirror)) ?? assert.fail(prefix));
    return [`${prefix}.tspec`, text];
  })));
  await fire('run');
  assert.deepEqual(Object.values(editor.states), Object.keys(snippets).map(() => 'passed'));
});
