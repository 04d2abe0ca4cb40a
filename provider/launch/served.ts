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

/** What the build files an encoded answer under. */
export const answerName = <M extends string>(method: M, major: HelmMajor | undefined): M | `helm${HelmMajor}-${M}` =>
  major ? `helm${major}-${method}` : method;
