import path from 'node:path';
import {fileURLToPath} from 'node:url';
import {clusterDown, clusterUp, serveCluster} from './daemon.ts';

const usage = `Usage: main.ts up|down|serve [DIRECTORY]
  up     starts a test cluster in the background and prints the path of its kubeconfig
  down   stops it
  serve  runs it in the foreground
The directory is .cache/cluster unless given.`;

const [command, given = '.cache/cluster'] = process.argv.slice(2);
const directory = path.resolve(given);

try {
  if (process.argv.includes('--help')) console.log(usage);
  else if (command === 'up') {
    const entry = [fileURLToPath(import.meta.url), 'serve', directory];
    console.log(await clusterUp({directory, entry, onProgress: console.error}));
  } else if (command === 'down') await clusterDown(directory);
  else if (command === 'serve') await serveCluster(directory);
  else throw new Error(usage);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
