import {isToolName, toolNames} from './catalog.ts';
import {resolveTool} from './index.ts';

const usage = `Usage: main.ts NAME [VERSION]\nPrints the path of a tool, installing it if need be. Names: ${toolNames.join(', ')}.`;
const [name = '', version] = process.argv.slice(2);

try {
  if (name === '--help') console.log(usage);
  else if (isToolName(name)) console.log(await resolveTool(name, {version, onProgress: console.error}));
  else throw new Error(usage);
} catch (error) {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
}
