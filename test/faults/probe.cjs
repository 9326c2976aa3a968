// Loaded into a built Apus process with --require, and steered by the test. It changes nothing that Apus does: it
// counts each step that touches the disk (a file call, an SQL write, a git), and reports on descriptor 3.
const childProcess = process.getBuiltinModule('node:child_process');
const { subscribe } = process.getBuiltinModule('node:diagnostics_channel');
const fs = process.getBuiltinModule('node:fs');
const { isMainThread } = process.getBuiltinModule('node:worker_threads');
const Sqlite = process.getBuiltinModule('node:module').createRequire(__filename)('better-sqlite3');

const { writeSync } = fs;
const tell = (news) => writeSync(3, `${JSON.stringify(news)}\n`);
let steps = 0;
let trip;

function step(name) {
  if (trip?.after) return void (name === trip.after && delete trip.after);
  if (++steps !== trip?.step) return;
  tell({ tripped: name });
  // Held here, the kill lands between these very two steps.
  if (trip.holds) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}

function count(owner, name, counts = () => true) {
  const real = owner[name];
  owner[name] = function (...args) {
    if (counts(...args)) step(this?.source?.match(/^\s*(\w+)/)[1].toUpperCase() ?? name);
    return real.apply(this, args);
  };
}

function countSteps() {
  for (const name of ['writeFile', 'rename', 'link', 'rm', 'chmod', 'copyFile', 'cp']) {
    count(fs, `${name}Sync`);
    count(fs.promises, name);
  }
  count(fs, 'fsyncSync');
  count(fs, 'writeSync', (descriptor) => descriptor > 3);
  count(Object.getPrototypeOf(new Sqlite(':memory:').prepare('SELECT 1')), 'run');
  const { spawn } = childProcess;
  childProcess.spawn = (program, args, options) => {
    const child = spawn(program, args, options);
    if (options?.detached && child.pid) {
      tell({ started: child.pid });
      child.on('exit', () => tell({ ended: child.pid }));
    }
    step(`git ${args.find((arg) => /^[a-z][a-z-]+$/.test(arg))}`);
    return child;
  };
}

const RealDate = Date;
function moveClock(byMs) {
  const now = () => RealDate.now() + byMs;
  globalThis.Date = new Proxy(RealDate, {
    construct: (_, args, target) => Reflect.construct(RealDate, args.length > 0 ? args : [now()], target),
    get: (_, name) => (name === 'now' ? now : RealDate[name]),
  });
}

function measure() {
  globalThis.gc();
  const { rss, heapUsed, external } = process.memoryUsage();
  const files = fs.readdirSync('/dev/fd').length;
  tell({
    measured: {
      rss,
      peak: process.resourceUsage().maxRSS * 1024,
      heap: heapUsed + external,
      files,
      handles: process.getActiveResourcesInfo().length,
    },
  });
}

function obey(json) {
  const order = JSON.parse(json);
  if (order.trip) [trip, steps] = [order.trip, 0];
  if ('clockMs' in order) moveClock(order.clockMs);
  if (order.measure) measure();
}

if (isMainThread) {
  countSteps();
  obey(process.env.FAULTS_ORDER ?? '{}');
  subscribe('http.server.request.start', ({ request }) => obey(request.headers['x-faults-order'] ?? '{}'));
  process.on('exit', () => tell({ steps }));
}
