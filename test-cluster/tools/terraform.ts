// Choosing Terraform or OpenTofu, and the settings to run it with.
import {resolveTool} from './tool.ts';

/** The CLI that `TF` names: `terraform`, `tofu`, either with `@VERSION`, or a path. */
export async function resolveCli(choice = 'terraform', onProgress?: (line: string) => void): Promise<string> {
  const [name = '', version] = (choice || 'terraform').split('@');
  return name === 'terraform' || name === 'tofu' ? resolveTool(name, {version, onProgress}) : choice;
}

/** The environment without anything that would steer Terraform or the provider behind the caller's back. */
export const cleanEnvironment = (): NodeJS.ProcessEnv => ({
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(TF_|KUBE_|KUBECONFIG|KUBERNETES_SERVICE|NODE_OPTIONS)/.test(name),
    ),
  ),
  CHECKPOINT_DISABLE: '1',
  TF_IN_AUTOMATION: '1',
  TF_INPUT: '0',
});

export const mirrorSettings = (...mirrors: string[]): string =>
  `provider_installation {\n${mirrors.map((path) => `  filesystem_mirror {\n    path = ${JSON.stringify(path)}\n  }\n`).join('')}}\n`;
