import manifest from '../../package.json' with {type: 'json'};

export const VERSION: string = manifest.version;
export const ADDRESS = 'terraform.local/bowline/kubernetes';

export const OS = process.platform === 'win32' ? 'windows' : process.platform;
export const ARCH = process.arch === 'x64' ? 'amd64' : process.arch;
/** This machine, as Terraform names it. */
export const PLATFORM = `${OS}_${ARCH}`;
