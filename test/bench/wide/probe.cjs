// Loaded into the gateway under test. Each message asks what it has cost since the last one.
const TICK_MS = 4;

const total = ({ user, system }) => (user + system) / 1000;
// On a busy machine only the time that the thread itself ran says anything.
const now = process.env.BENCH_CPU ? () => total(process.threadCpuUsage()) : () => performance.now();

if (process.getBuiltinModule('node:worker_threads').isMainThread && process.send) {
  let [last, stallMs] = [undefined, 0];
  const tick = () => {
    const at = now();
    stallMs = Math.max(stallMs, at - (last ?? at));
    last = at;
  };
  setInterval(tick, TICK_MS).unref();
  process.on('message', () => {
    tick();
    process.send({
      stallMs,
      cpuMs: total(process.cpuUsage()),
      residentMiB: process.memoryUsage.rss() / 2 ** 20,
    });
    stallMs = 0;
  });
  process.channel.unref();
}
