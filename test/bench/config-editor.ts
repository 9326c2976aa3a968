// The config's editor on a set of JSON5 texts: node test/bench/config-editor.ts CASES.json
// The file is a list of { name, valid, text }, such as those of github.com/json5/json5-tests.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import JSON5 from 'json5';
import { editConfig } from '../../src-main/config/edit.ts';
import { statePaths } from '../../src-main/platform/paths.ts';
import { put, scratch } from './support.ts';

const cases = JSON.parse(readFileSync(process.argv[2], 'utf8'));
process.env.APUS_STATE_DIR = scratch();
process.env.APUS_CONFIG_PATH = join(process.env.APUS_STATE_DIR, 'apus.json');
const paths = statePaths();
const onDisk = () => readFileSync(paths.config, 'utf8');
const edit = (key, value) => editConfig(paths, [[key.split('.'), value]]);
const isObject = (value) => value?.constructor === Object;
const isKeptIn = (before, after) =>
  [...after].reduce((at, each) => at + Number([...before][at] === each), 0) === [...before].length;

/** The text is the value of an unknown key, on either side of the setting that changes. */
async function beside({ text, valid }) {
  const end = /\r\n|\r|\n/.exec(text)?.[0] ?? '\n';
  const file = `{${end}before: ${text}${end}, gateway: { port: 1111 },${end}after: ${text}${end}}`;
  put(paths.config, file);
  if (valid) await edit('gateway.port', 2222);
  else await assert.rejects(edit('gateway.port', 2222), /line \d+/);
  assert.equal(onDisk(), valid ? file.replace('port: 1111', 'port: 2222') : file);
}

/** The text is the whole file: a key is added, and then each key is changed and removed. */
async function within({ text }) {
  const expected = JSON5.parse(text);
  put(paths.config, text);
  await edit('gateway.port', 2222);
  expected.gateway = { port: 2222 };
  assert.ok(isKeptIn(text, onDisk()), 'a character was lost');
  for (const name of Object.keys(expected).filter((each) => each !== 'gateway')) {
    await editConfig(paths, [[[name], (expected[name] = 'new')]]);
    assert.deepEqual(JSON5.parse(onDisk()), expected);
    await editConfig(paths, [[[name], undefined]]);
    Reflect.deleteProperty(expected, name);
  }
  assert.deepEqual(JSON5.parse(onDisk()), expected);
}

const trials = {
  'valid texts kept byte for byte beside an edit': [beside, ({ valid }) => valid],
  'invalid texts refused with a line, and left alone': [beside, ({ valid }) => !valid],
  'objects edited within': [within, ({ valid, text }) => valid && isObject(JSON5.parse(text))],
};
for (const [title, [attempt, applies]] of Object.entries(trials)) {
  const chosen = cases.filter(applies);
  let passed = 0;
  for (const each of chosen) {
    await attempt(each).then(
      () => passed++,
      (error) => console.log(`  ${each.name}: ${error.message}`),
    );
  }
  console.log(`${title}: ${passed} of ${chosen.length}`);
  if (passed < chosen.length) process.exitCode = 1;
}
