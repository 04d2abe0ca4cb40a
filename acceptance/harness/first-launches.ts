// A command launches the plugin once for its schema and once to validate, which is a third of a short command's time.
// Neither launch is configured, so in most scenarios the test's own process answers for them.
import {once} from 'node:events';
import {mkdtempSync, readFileSync, rmSync} from 'node:fs';
import {createServer} from 'node:http2';
import {join} from 'node:path';
import {encodedAnswer} from '../../provider/launch/methods.ts';
import {provider} from '../../provider/main.ts';
import {GRPC_SERVER_OPTIONS, serveGrpc} from '../../provider/terraform/grpc.ts';
import {providerService} from '../../provider/terraform/service.ts';
import {packageInMirror, scratch} from './environment.ts';

const service = providerService(provider);

/** How many of a command's first launches are sure not to be configured. */
function unconfigured([verb = '', ...args]: readonly string[], config: string): number {
  if (!['plan', 'apply', 'destroy', 'show'].includes(verb)) return 0;
  const hasSavedPlan = args.some((arg) => !arg.startsWith('-'));
  // Validation leaves out a provider that the configuration does not use.
  return verb === 'show' || hasSavedPlan || !/\b(resource|data) "kubernetes_/.test(config) ? 1 : 2;
}

/** Runs a command, which is given the variables that launcher-prelude.sh reads. */
export async function sparingFirstLaunches<T>(
  args: readonly string[],
  config: string,
  run: (env: NodeJS.ProcessEnv) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(scratch, 'launches-'));
  const turns = ['1', '2'].slice(0, unconfigured(args, config));
  // The CLI would wait two seconds for a plugin that stays.
  const endTurn = async () => {
    process.kill(Number(readFileSync(join(folder, String(turns.shift())), 'utf8')));
    return new Uint8Array();
  };
  const server = createServer(GRPC_SERVER_OPTIONS);
  // Any other call is refused, so a configured launch cannot get here unnoticed.
  serveGrpc(server, async (path) => {
    const name = path.slice(path.lastIndexOf('/') + 1);
    if (name === 'Shutdown') return endTurn;
    return /^(Validate|CallFunction)/.test(name) ? service[name] : encodedAnswer(packageInMirror, name, undefined);
  });
  await once(server.listen(join(folder, 'plugin')), 'listening');
  try {
    return await run({BOWLINE_ACC_LAUNCHES: folder, BOWLINE_ACC_TURNS: turns.join(' '), TF_DISABLE_PLUGIN_TLS: '1'});
  } finally {
    server.close();
    rmSync(folder, {recursive: true});
  }
}
