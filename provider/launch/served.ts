// One package serves as several providers. The name of its launcher, which Terraform goes by too, says which.

/** The major versions of hashicorp/helm whose schemas the package has. */
export const HELM_MAJORS = [2, 3] as const;
export type HelmMajor = (typeof HELM_MAJORS)[number];

export const helmMajorOf = (version: string): HelmMajor | undefined =>
  HELM_MAJORS.find((major) => version.startsWith(`${major}.`));

export const helmLauncher = (version: string): string => `terraform-provider-helm_v${version}`;

/** Undefined unless the launcher is hashicorp/helm's. */
export const helmMajorServedBy = (launcher = ''): HelmMajor | undefined =>
  launcher.startsWith(helmLauncher('')) ? helmMajorOf(launcher.slice(helmLauncher('').length)) : undefined;

/** Where the build puts a method's encoded answer. */
export const answerFile = (method: string, major: HelmMajor | undefined): string =>
  `${major ? `helm${major}-` : ''}${method}.pb`;
