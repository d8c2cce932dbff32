// Gets a checkout ready, doing only what is left to do: packages, the build and, with --judges, the tests' tools.
// It is plain JavaScript because it runs before anything is installed.
import { execSync, spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

/** Debian's names. */
const JUDGES = [
  'binutils-aarch64-linux-gnu',
  'binutils-arm-linux-gnueabihf',
  'binutils-i686-linux-gnu',
  'binutils-powerpc64le-linux-gnu',
  'binutils-riscv64-linux-gnu',
  'chromium-headless-shell',
  'clang-22',
  'csmith',
  'firefox-esr',
  'fonts-dejavu-core',
  'g++',
  'libc6-dev-arm64-cross',
  'libc6-dev-armhf-cross',
  'libc6-dev-i386-cross',
  'libc6-dev-ppc64el-cross',
  'libc6-dev-riscv64-cross',
  'libcsmith-dev',
  'libeigen3-dev',
  'libgcc-12-dev-arm64-cross',
  'libgcc-12-dev-armhf-cross',
  'libgcc-12-dev-i386-cross',
  'libgcc-12-dev-ppc64el-cross',
  'libgcc-12-dev-riscv64-cross',
  'libstb-dev',
  'libstdc++6-riscv64-cross',
  'libxxhash-dev',
  'lld-22',
  'llvm-22',
  'llvm-22-tools',
  'nlohmann-json3-dev',
  'qemu-user',
  'rustc',
  'sound-theme-freedesktop',
];

// biome-ignore lint/suspicious/noTemplateCurlyInString: dpkg's own syntax
const STATUS_FORMAT = '${Package} ${Status}\n';

const BUILD_FOLDERS = ['src', 'build', 'public', 'scripts'];
const BUILD_FILES = ['index.html', 'package-lock.json', 'vite.config.ts'];
/** The last file that the build writes. */
const BUILT = 'lib/index.d.ts';

const run = (/** @type {string} */ command) => execSync(command, { stdio: 'inherit' });
const changedAt = (/** @type {string} */ path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function installJudges() {
  const query = spawnSync('dpkg-query', ['--show', '--showformat', STATUS_FORMAT, ...JUDGES]);
  if (query.error) return console.warn(`This is not Debian, so install these yourself: ${JUDGES.join(' ')}`);
  const lines = String(query.stdout).split('\n');
  const missing = JUDGES.filter(
    (name) => !lines.some((line) => line.startsWith(`${name} `) && / installed$/.test(line)),
  );
  if (missing.length === 0) return;
  console.log(`Installing the judges: ${missing.join(' ')}`);
  const apt = `${process.getuid?.() === 0 ? '' : 'sudo '}env DEBIAN_FRONTEND=noninteractive apt-get -qq`;
  run(`${apt} update`);
  run(`${apt} install --yes --no-install-recommends ${missing.join(' ')}`);
}

function isBuilt() {
  const inside = (/** @type {string} */ folder) =>
    readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  const inputs = [...BUILD_FILES, ...BUILD_FOLDERS, ...BUILD_FOLDERS.flatMap(inside)];
  const builtAt = Math.min(changedAt(BUILT), changedAt('dist/index.html'));
  return inputs.every((path) => changedAt(path) <= builtAt);
}

if (process.argv.includes('--judges')) installJudges();
// Without scripts, since `prepare` would build.
if (spawnSync('npm ls --include=dev', { shell: true }).status !== 0) run('npm ci --include=dev --ignore-scripts');
if (!isBuilt()) run('npm run build');
